/**
 * Items for one reader. Those put before the end are all given before it.
 * @template Item
 */
export class Queue {
  /** @type {Item[]} */
  #items = [];
  /** @type {{ error?: unknown } | undefined} */
  #end;
  #wake = () => {};

  /** @param {Item} item */
  put(item) {
    if (!this.#end) this.#items.push(item);
    this.#wake();
  }

  /** @param {unknown} [error] */
  end(error) {
    this.#end ??= { error };
    this.#wake();
  }

  async *[Symbol.asyncIterator]() {
    while (this.#items.length || !this.#end) {
      if (this.#items.length) yield /** @type {Item} */ (this.#items.shift());
      else await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    }
    if (this.#end.error) throw this.#end.error;
  }
}
