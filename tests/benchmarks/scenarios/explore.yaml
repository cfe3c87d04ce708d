description: A word count of 8 maps and 2 reducers on 6 nodes, for yarnlab and real Hadoop alike.
cluster: {racks: 2, nodes_per_rack: 3}
config:
  mapreduce.input.fileinputformat.split.maxsize: 7680
jobs:
  - name: words
    input: ../../../scenarios/common/tales.txt
    example: wordcount
    reducers: 2
