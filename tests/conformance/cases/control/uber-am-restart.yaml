name: uber-am-restart
description: An uber AM dies after its maps, and the next one recovers them.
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
  mapreduce.job.ubertask.enable: true
jobs:
  - name: job
    input: [../inputs/text/a.txt, ../inputs/text/b.txt]
    mapper: split.sh
    reducer: sum.sh
    files: [../programs/split.sh, ../programs/sum.sh]
    reducers: 1
    reduce_time: 20s
faults:
  - {when: {event: attempt.succeeded, attempt: m_000001_0}, delay: 5s, crash: am}
expect:
  jobs: {job: FAILED}
