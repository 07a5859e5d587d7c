// YouTrack's Set, over a list that may be read a page at a time.
'use strict';

const host = require('./host');
const { Entity, finish } = require('./entity');

// Returns a function that reads until it has so many items, and returns all so far.
function paged(method, params, wrap) {
  const items = [];
  let next = 0;
  let done = false;
  return (wanted) => {
    while (!done && items.length < wanted) {
      const page = host.query(method, { ...params, from: next });
      items.push(...page.items.map(wrap));
      next = page.next;
      done = next === 0;
    }
    return items;
  };
}

class EntitySet extends Entity {
  #source;
  #options;

  // source returns the items as they are now: an array, or a function from paged.
  // options has name, and may have count, accept, add, remove, and unsent: the new items, which come last.
  constructor(source, options) {
    super();
    this.#source = source;
    this.#options = options;
  }

  // A loop walks the set as it was at its start, whatever the loop changes.
  #snapshot() {
    const source = this.#source();
    const unsent = this.#unsent();
    return (wanted) => {
      const saved = Array.isArray(source) ? source : source(wanted);
      return saved.length >= wanted || unsent.length === 0 ? saved : [...saved, ...unsent];
    };
  }

  #unsent() { return this.#options.unsent?.() ?? []; }
  #upTo(wanted) { return this.#snapshot()(wanted); }

  get size() { return this.#options.count ? this.#options.count() + this.#unsent().length : this.#upTo(Infinity).length; }
  isEmpty() { return this.#upTo(1).length === 0; }
  isNotEmpty() { return !this.isEmpty(); }
  first() { return this.get(0); }
  last() { return this.#upTo(Infinity).at(-1) ?? null; }
  get(index) { return this.#upTo(index + 1)[index] ?? null; }

  *values() {
    const upTo = this.#snapshot();
    for (let index = 0, items = []; ; index++) {
      if (index >= items.length) items = upTo(index + 1);
      if (index >= items.length) return;
      yield items[index];
    }
  }

  entries() { return this.values(); }
  [Symbol.iterator]() { return this.values(); }

  find(test) {
    let index = 0;
    for (const item of this) if (test(item, index++)) return item;
    return undefined;
  }

  forEach(visit) {
    let index = 0;
    for (const item of this) visit(item, index++);
  }

  some(test) { return this.find(test) !== undefined; }
  every(test) { return !this.some((item, index) => !test(item, index)); }
  map(change) { return this.toJSON().map(change); }
  filter(test) { return this.toJSON().filter(test); }
  toJSON() { return [...this.#upTo(Infinity)]; }
  toString() { return this.toJSON().join(', '); }

  slice(start, end) {
    const needsAll = start < 0 || !(end >= 0);
    return this.#upTo(needsAll ? Infinity : end).slice(start, end);
  }

  has(item) {
    const wanted = this.#options.accept?.(item) ?? item;
    return this.some((held) => held === wanted);
  }

  add(item) {
    const added = this.#changer().accept(item);
    if (!this.has(added)) this.#options.add(added);
  }

  delete(item) {
    const removed = this.#changer().accept(item);
    if (this.has(removed)) this.#options.remove(removed);
  }

  clear() { this.toJSON().forEach((item) => this.#changer().remove(item)); }

  #changer() {
    if (!this.#options.add) throw new TypeError(`${this.#options.name} cannot be changed as a set.`);
    return this.#options;
  }
}
Object.defineProperty(EntitySet, 'name', { value: 'Set' });
finish(EntitySet, {
  length: 'A Set has size.',
  'added removed isChanged': 'A tool does not react to a change; use issue.oldValue(field) for its own changes.',
});

const setOf = (name, load) => new EntitySet(load, { name });

module.exports = { EntitySet, setOf, paged };
