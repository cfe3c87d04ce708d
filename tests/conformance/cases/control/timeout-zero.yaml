name: timeout-zero
description: With a task timeout of 0, a map sends no reports, and fails as stuck.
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
  mapreduce.task.timeout: 0
  mapreduce.task.stuck.timeout-ms: 25000
  mapreduce.task.timeout.check-interval-ms: 1000
  mapreduce.map.maxattempts: 1
jobs:
  - name: job
    input: [../inputs/text/a.txt]
    mapper: split.sh
    reducer: sum.sh
    files: [../programs/split.sh, ../programs/sum.sh]
    reducers: 1
    map_time: 60s
expect:
  jobs: {job: FAILED}
