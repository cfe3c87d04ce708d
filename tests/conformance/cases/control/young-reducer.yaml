name: young-reducer
description: A reducer that has sent no timed report counts as 0% done, and gets a backup.
cluster:
  racks: 1
  nodes: # the AM fills the first, and a task fills any other
    master: {count: 1, memory: 2GB}
    worker: {count: 3, memory: 1GB}
config:
  mapreduce.map.speculative: false
  mapreduce.reduce.speculative: true
  mapreduce.job.maps: 1
  mapreduce.task.io.sort.mb: 10
  mapreduce.task.progress-report.interval: 30000
jobs:
  - name: job
    input: ../inputs/large.txt.gz
    mapper: split.sh
    reducer: sum.sh
    files: [../programs/split.sh, ../programs/sum.sh]
    reducers: 2
    reduce_time: 1s
faults:
  - {when: {event: attempt.phase, phase: reduce, attempt: r_000001_0}, slow: $attempt, factor: 8}
  - {when: {event: attempt.phase, phase: reduce, attempt: r_000001_1}, slow: $attempt, factor: 60}
