// Calendar days, which scripts hold as times and the tools take as text.
'use strict';

const dateTime = require('./date-time');

const DAY = 86_400_000;

// A smaller number is a count of seconds or a date such as 20270105, not a time.
exports.isTime = (number) => number >= 1e11;

// Midnight UTC is how JavaScript reads a bare date, and stands for that date in any zone.
exports.dayOf = (time) => dateTime.format(time, 'yyyy-MM-dd', time % DAY === 0 ? 'UTC' : undefined);
