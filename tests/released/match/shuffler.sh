#!/bin/sh
# A UCI engine whose knights go out and back, so that its games are the same everywhere.
while read -r line; do
    case $line in
        uci) printf 'id name Shuffler\noption name Hash type spin default 1 min 1 max 64\nuciok\n' ;;
        isready) echo readyok ;;
        position*) position=$line ;;
        go*)
            case $position in
                *b8c6) move=b1c3 ;;
                *b1c3) move=c6b8 ;;
                *c6b8) move=c3b1 ;;
                *) move=b8c6 ;;
            esac
            printf 'info depth 1 score cp 0 pv %s\nbestmove %s\n' $move $move ;;
        quit) exit ;;
    esac
done
