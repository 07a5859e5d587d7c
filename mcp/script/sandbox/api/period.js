// A length of time, as toPeriod and the Estimation and Spent time fields give it.
'use strict';

const { fold } = require('native');

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

class Period {
  #parts;

  constructor(parts) { this.#parts = { w: 0, d: 0, h: 0, m: 0, s: 0, ...parts }; }

  // Hours and minutes only, which mean the same whatever a working day is taken to be.
  static ofHours(hours) {
    const minutes = Math.round(hours * 60);
    return new Period({ h: Math.trunc(minutes / 60), m: minutes % 60 });
  }

  // Takes a Period, milliseconds, or text such as '1w2d3h4m'.
  static of(duration) {
    if (duration instanceof Period) return duration;
    if (Number.isFinite(duration)) {
      return new Period({ h: Math.trunc(duration / HOUR), m: Math.trunc(duration % HOUR / MINUTE), s: duration % MINUTE / 1000 });
    }
    const text = typeof duration === 'string' ? fold(duration) : '';
    if (!/^(\d+(\.\d+)?[wdhms])+$/.test(text)) {
      throw new TypeError(`'${duration}' is not a duration. Use milliseconds, or text such as '1w2d3h4m'.`);
    }
    if (/^[^hH]*M/.test(duration.normalize('NFKC'))) {
      throw new TypeError(`'${duration}' could mean months, which have no fixed length. Use m for minutes, or days such as '30d'.`);
    }
    const parts = {};
    for (const [, count, unit] of text.matchAll(/([\d.]+)(\w)/g)) parts[unit] = (parts[unit] ?? 0) + Number(count);
    return new Period(parts);
  }

  getWeeks() { return this.#parts.w; }
  getDays() { return this.#parts.d; }
  getHours() { return this.#parts.h; }
  getMinutes() { return this.#parts.m; }
  getSeconds() { return this.#parts.s; }

  toHours(hoursInDay, daysInWeek) {
    const { w, d, h, m, s } = this.#parts;
    return (w * daysInWeek + d) * hoursInDay + h + m / 60 + s / 3600;
  }

  valueOf() { return Math.round(this.toHours(24, 7) * HOUR); }
  toString() { return Object.entries(this.#parts).map(([unit, count]) => (count ? count + unit : '')).join('') || '0m'; }
  toJSON() { return this.toString(); }
  [Symbol.toPrimitive](hint) { return hint === 'number' ? this.valueOf() : this.toString(); }
}

exports.Period = Period;
