// The highest of a fixed number of scores, each of which changes in logarithmic time. Match m is
// between the winners of matches 2m and 2m + 1, and entrant e stands at size + e.
//
// A match compares two integers, the ranks. A rank has the bits of a score, which order as the scores
// do, but its last bits count down the entrants. So the first wins among scores that differ only there.
import { get, set } from '../wasm/simd';

/** The score of an entrant that is out. All others are at least 0. */
export const OUT: f64 = -1;


@unmanaged
export class Tournament {
  size: i32;
  /** The last bits of a rank, as ones. They can count to `size`. */
  mask: i32;
  /** For each match. They start as zeros, which mean out. */
  ranks: usize;
  scores: usize;


  @inline open(size: i32, ranks: usize, scores: usize): void {
    this.size = size;
    this.mask = (<u32>-1) >> clz(size);
    this.ranks = ranks;
    this.scores = scores;
  }


  @inline get winner(): i32 {
    return ~(<i32>get<i64>(this.ranks, 1)) & this.mask;
  }


  @inline get best(): f64 {
    return get<i64>(this.ranks, 1) == 0 ? OUT : get<f64>(this.scores, this.winner);
  }

  /** Replays the entrant's matches. If it only `joins`, those after its first defeat stand. */
  @inline replay(entrant: i32, score: f64, joins: bool): void {
    const ranks = this.ranks;
    let rank = score >= 0 ? (reinterpret<i64>(score) | this.mask) - entrant : 0;
    let match = this.size + entrant;
    set<f64>(this.scores, entrant, score);
    for (; match > 1; match >>= 1) {
      set<i64>(ranks, match, rank);
      const rival = get<i64>(ranks, match ^ 1);
      if (joins && rival > rank) return;
      // Without a branch, which would be guessed wrongly half of the time.
      rank = select<i64>(rival, rank, rival > rank);
    }
    set<i64>(ranks, 1, rank);
  }
}
