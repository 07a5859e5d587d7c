// @jetbrains/youtrack-scripting-api/date-time. Times are epoch milliseconds, and the default zone is the space's.
'use strict';

const native = require('native');
const host = require('./host');
const { Period } = require('./period');

function milliseconds(time) {
  const number = time instanceof Date ? time.getTime() : time;
  if (!Number.isFinite(number)) throw new TypeError(`A time must be epoch milliseconds or a Date, and was ${time}.`);
  return Math.floor(number);
}

exports.format = (time, pattern, zone) => {
  return native.formatTime(milliseconds(time), pattern ?? 'yyyy-MM-dd HH:mm', zone ?? host.zone());
};
exports.parse = (text, patterns, zone) => {
  return native.parseTime(String(text), [patterns ?? []].flat().map(String), zone ?? host.zone());
};
exports.after = (time, duration) => milliseconds(time) + Period.of(duration).valueOf();
exports.before = (time, duration) => milliseconds(time) - Period.of(duration).valueOf();
exports.toPeriod = (duration) => Period.of(duration);
