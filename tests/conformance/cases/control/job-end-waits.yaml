name: job-end-waits
description: A backup wins, and the job's end waits for the AM to give up on the loser's dead NodeManager.
cluster:
  racks: 1
  nodes: # the AM fills the first, and a task fills any other
    master: {count: 1, memory: 2GB}
    worker: {count: 3, memory: 1GB}
config:
  mapreduce.map.speculative: true
  mapreduce.reduce.speculative: false
  mapreduce.job.maps: 1
  mapreduce.task.io.sort.mb: 10
  mapreduce.task.progress-report.interval: 1000
  mapreduce.job.reduce.slowstart.completedmaps: 1.0
  yarn.client.nodemanager-connect.max-wait-ms: 90000
  yarn.client.nodemanager-connect.retry-interval-ms: 1000
jobs:
  - name: job
    input: [../inputs/text/a.txt, ../inputs/text/b.txt]
    mapper: split.sh
    reducer: sum.sh
    files: [../programs/split.sh, ../programs/sum.sh]
    reducers: 1
    map_time: 4s
faults:
  - {when: {event: attempt.phase, phase: map, attempt: m_000001_0}, slow: $attempt, factor: 100}
  - {when: {event: attempt.started, attempt: m_000001_0}, delay: 5s, crash: $node/nm}
