name: am-node-lost
description: A finished map's node dies with the AM's, and the next AM hears of it and runs the map again.
cluster:
  racks: 1
  nodes:
    worker: {count: 4, memory: 2GB} # the AM or a map fills one
config:
  mapreduce.map.speculative: false
  mapreduce.reduce.speculative: false
  mapreduce.job.maps: 1
  mapreduce.task.io.sort.mb: 10
  yarn.nm.liveness-monitor.expiry-interval-ms: 15000
  yarn.client.nodemanager-connect.max-wait-ms: 2000
  yarn.client.nodemanager-connect.retry-interval-ms: 1000
  mapreduce.job.reduce.slowstart.completedmaps: 1.0
  mapreduce.map.memory.mb: 2048
jobs:
  - name: job
    input: [../inputs/text/a.txt, ../inputs/text/b.txt]
    mapper: split.sh
    reducer: sum.sh
    files: [../programs/split.sh, ../programs/sum.sh]
    reducers: 1
    map_time: 1s
faults:
  - {when: {event: attempt.phase, phase: map, attempt: m_000001_0}, hang: $attempt}
  - {when: {event: attempt.started, attempt: m_000000_0}, delay: 15s, crash: $node}
  - {when: {event: am.started, am: 1}, delay: 25s, crash: $node}
