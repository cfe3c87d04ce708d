#!/usr/bin/env python3
"""A Streaming reducer, written for speed: adds up the counts of each word."""

import sys


def main():
    current, total = None, 0
    for line in sys.stdin:
        word, _, count = line.partition("\t")
        if word != current:
            if current is not None:
                print(f"{current}\t{total}")
            current, total = word, 0
        total += int(count)
    if current is not None:
        print(f"{current}\t{total}")


main()
