name: kill-waits-for-am
description: An operator kills the job while its AM is paused, and the client waits for the AM.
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
jobs:
  - name: job
    input: [../inputs/text/a.txt]
    mapper: split.sh
    reducer: sum.sh
    files: [../programs/split.sh, ../programs/sum.sh]
    reducers: 1
    map_time: 200s
faults:
  - {when: {event: attempt.started, attempt: m_000000_0}, delay: 5s, pause: am, for: 70s}
  - {when: {event: attempt.started, attempt: m_000000_0}, delay: 6s, kill: $job}
expect:
  jobs: {job: KILLED}
