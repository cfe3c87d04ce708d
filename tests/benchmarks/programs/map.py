#!/usr/bin/env python3
"""A Streaming mapper, written for speed: each word, a tab, and 1."""

import sys


def main():
    write = sys.stdout.write
    for line in sys.stdin:
        for word in line.split():
            write(word + "\t1\n")


main()
