// The highest of a fixed number of scores, each of which changes in logarithmic time. Match m is
// between the winners of matches 2m and 2m + 1, and entrant e stands at size + e. The left wins a tie.
import { get, set } from '../wasm/simd';

/** The score of an entrant that is out. All others are at least 0. */
export const OUT: f64 = -1;

/** `ranks` starts as zeros, which mean out. */
@unmanaged
export class Tournament {
  size: i32;
  /** For each match, one more than the bits of its winning score. They order as the scores do. */
  ranks: usize;
  winners: usize;


  @inline get winner(): i32 {
    return get<i32>(this.winners, 1);
  }


  @inline get best(): f64 {
    const rank = get<i64>(this.ranks, 1);
    return rank == 0 ? OUT : reinterpret<f64>(rank - 1);
  }

  /** Replays the entrant's matches. If it only `joins`, those after its first defeat stand. */
  @inline replay(entrant: i32, score: f64, joins: bool): void {
    const ranks = this.ranks;
    const winners = this.winners;
    let rank = score >= 0 ? reinterpret<i64>(score) + 1 : 0;
    for (let match = this.size + entrant; ; match >>= 1) {
      set<i64>(ranks, match, rank);
      set<i32>(winners, match, entrant);
      if (match == 1) return;
      const rival = get<i64>(ranks, match ^ 1);
      const loses = rival + (match & 1) > rank;
      if (joins && loses) return;
      // Without a branch, which would be guessed wrongly half of the time.
      entrant = select<i32>(get<i32>(winners, match ^ 1), entrant, loses);
      rank = select<i64>(rival, rank, loses);
    }
  }
}
