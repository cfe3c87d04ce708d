description: A word count of 8 maps and 2 reducers on 6 nodes, as two Streaming scripts.
cluster: {racks: 2, nodes_per_rack: 3}
config:
  dfs.blocksize: 7680
jobs:
  - name: words
    input: ../../../scenarios/common/tales.txt
    mapper: map.py
    reducer: reduce.py
    files: [../../../scenarios/common/map.py, ../../../scenarios/common/reduce.py]
    reducers: 2
