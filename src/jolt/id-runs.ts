/** A set of ids that come in rising order. It keeps only the ends of each run, so a long game does not fill it. */
export class IdRuns {
  /** The first and the last id of each run. */
  private ends: number[] = [];

  /** One that is not above the last is passed over. */
  add(id: number): void {
    if (id <= (this.ends.at(-1) ?? 0)) return;
    if (this.ends.at(-1) === id - 1) this.ends[this.ends.length - 1] = id;
    else this.ends.push(id, id);
  }

  has(id: number): boolean {
    let [low, high] = [0, this.ends.length / 2];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.ends[2 * middle + 1] < id) low = middle + 1;
      else high = middle;
    }
    return this.ends[2 * low] <= id;
  }

  cutAbove(highest: number): void {
    const { ends } = this;
    while (ends.length > 0 && ends[ends.length - 2] > highest) ends.length -= 2;
    if (ends.length > 0) ends[ends.length - 1] = Math.min(ends[ends.length - 1], highest);
  }

  copy(): IdRuns {
    const copy = new IdRuns();
    copy.ends = this.ends.slice();
    return copy;
  }
}
