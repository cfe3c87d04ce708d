name: nm-paused
description: A call to a paused NodeManager times out once, and is not tried again.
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
  yarn.rpc.nm-command-timeout: 10000
jobs:
  - name: job
    input: [../inputs/text/a.txt]
    mapper: split.sh
    reducer: sum.sh
    files: [../programs/split.sh, ../programs/sum.sh]
    reducers: 0
    map_time: 1s
faults:
  - {when: {event: attempt.phase, phase: map, attempt: m_000000_0}, hang: $attempt}
  - {when: {event: attempt.started, attempt: m_000000_0}, delay: 6s, pause: $node/nm, for: 80s}
  - {when: {event: attempt.started, attempt: m_000000_0}, delay: 7s, kill: $attempt}
