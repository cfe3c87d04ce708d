name: node-lost-stopping
description: A node is lost while the AM still tries to stop the container of its finished map.
cluster:
  racks: 1
  nodes: # the AM fills the first, and a task fills any other
    master: {count: 1, memory: 2GB}
    worker: {count: 3, memory: 1GB}
config:
  mapreduce.map.speculative: false
  mapreduce.reduce.speculative: false
  mapreduce.job.maps: 1
  mapreduce.task.io.sort.mb: 10
  yarn.nm.liveness-monitor.expiry-interval-ms: 30000
  yarn.client.nodemanager-connect.max-wait-ms: 45000
  yarn.client.nodemanager-connect.retry-interval-ms: 1000
  mapreduce.task.exit.timeout: 2000
  mapreduce.task.exit.timeout.check-interval-ms: 1000
  mapreduce.job.reduce.slowstart.completedmaps: 1.0
jobs:
  - name: job
    input: [../inputs/text/a.txt, ../inputs/text/b.txt]
    mapper: split.sh
    reducer: sum.sh
    files: [../programs/split.sh, ../programs/sum.sh]
    reducers: 1
    map_time: 8s
faults:
  - {when: {event: attempt.phase, phase: map, attempt: m_000001_0}, slow: $attempt, factor: 10}
  - {when: {event: attempt.started, attempt: m_000000_0}, delay: 5s, crash: $node/nm}
