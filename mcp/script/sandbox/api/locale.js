// toLocaleString for Japanese and English, since the engine has no Intl.
'use strict';

const { notSupported } = require('./host');
const dateTime = require('./date-time');

const LOCALES = { ja: 'ja', 'ja-jp': 'ja', en: 'us', 'en-us': 'us', 'en-gb': 'gb' };
const DATE_ALTERNATIVE = "Use format(time, 'yyyy/MM/dd HH:mm') of the date-time module.";
const NUMBER_ALTERNATIVE = 'Use toFixed.';

function localeOf(given, alternative) {
  const name = String([given ?? []].flat()[0] ?? 'en');
  const locale = LOCALES[name.toLowerCase()];
  if (!locale) throw notSupported(`The locale ${name}`, `The locales are ja-JP, en-US and en-GB. ${alternative}`);
  return locale;
}

// allowed maps each option to its values, or to null if it takes any.
function checkOptions(options, allowed, alternative) {
  for (const [name, value] of Object.entries(options)) {
    const isAllowed = Object.hasOwn(allowed, name) && (allowed[name]?.includes(value) ?? true);
    if (value !== undefined && !isAllowed) throw notSupported(`toLocaleString with ${name}: ${value}`, alternative);
  }
}

const CURRENCIES = {
  JPY: { digits: 0, ja: '￥', us: '¥', gb: 'JP¥' },
  USD: { digits: 2, ja: '$', us: '$', gb: 'US$' },
  EUR: { digits: 2, ja: '€', us: '€', gb: '€' },
  GBP: { digits: 2, ja: '£', us: '£', gb: '£' },
};
const NUMBER_OPTIONS = {
  style: ['decimal', 'percent', 'currency'],
  currency: Object.keys(CURRENCIES),
  useGrouping: [true, false],
  minimumIntegerDigits: null,
  minimumFractionDigits: null,
  maximumFractionDigits: null,
};

// Returns the digits of |value| times 10 to the power of shift, rounded half up. Decimal digits keep 1.005 from becoming 1.00.
function scaledDigits(value, shift) {
  const [mantissa, exponent = '0'] = String(value).replace(/^-/, '').split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  const digits = BigInt(whole + fraction);
  const power = BigInt(shift + Number(exponent) - fraction.length);
  if (power >= 0n) return String(digits * 10n ** power);
  const divisor = 10n ** -power;
  return String((digits + divisor / 2n) / divisor);
}

function unsignedNumber(value, options, currency) {
  if (typeof value === 'number' && !Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : '∞';
  const isPercent = options.style === 'percent';
  const usualMost = currency?.digits ?? (isPercent ? 0 : 3);
  const least = options.minimumFractionDigits ?? Math.min(currency?.digits ?? 0, options.maximumFractionDigits ?? Infinity);
  const most = options.maximumFractionDigits ?? Math.max(least, usualMost);
  if (!(least >= 0 && least <= most && most <= 100)) throw new RangeError('The number of fraction digits is out of range.');

  const digits = scaledDigits(value, most + (isPercent ? 2 : 0)).padStart(most + (options.minimumIntegerDigits ?? 1), '0');
  const whole = digits.slice(0, digits.length - most);
  const fraction = digits.slice(digits.length - most).replace(/0+$/, '').padEnd(least, '0');
  const grouped = options.useGrouping === false ? whole : whole.replace(/\B(?=(\d{3})+$)/g, ',');
  return fraction === '' ? grouped : `${grouped}.${fraction}`;
}

exports.number = (value, localeName, options = {}) => {
  const locale = localeOf(localeName, NUMBER_ALTERNATIVE);
  checkOptions(options, NUMBER_OPTIONS, NUMBER_ALTERNATIVE);
  const currency = options.style === 'currency' ? CURRENCIES[options.currency] : undefined;
  if (options.style === 'currency' && !currency) throw new TypeError('The style currency needs a currency, such as JPY.');
  const sign = value < 0 ? '-' : '';
  return sign + (currency?.[locale] ?? '') + unsignedNumber(value, options, currency) + (options.style === 'percent' ? '%' : '');
};

const NUMERIC = ['numeric', '2-digit'];
const DATE_OPTIONS = {
  timeZone: null,
  dateStyle: ['full', 'long', 'medium', 'short'],
  timeStyle: ['medium', 'short'],
  weekday: ['long', 'short'],
  year: NUMERIC,
  month: [...NUMERIC, 'long', 'short'],
  day: NUMERIC,
  hour: NUMERIC,
  minute: NUMERIC,
  second: NUMERIC,
  hour12: [true, false],
  hourCycle: ['h12', 'h23'],
};
const JAPANESE_WEEKDAYS = { Sun: '日', Mon: '月', Tue: '火', Wed: '水', Thu: '木', Fri: '金', Sat: '土' };

// Turns dateStyle and timeStyle into the options for each part.
function partsOfStyles(locale, { dateStyle, timeStyle }) {
  const padded = { year: 'numeric', month: '2-digit', day: '2-digit' };
  const named = { year: 'numeric', month: 'long', day: 'numeric' };
  const date = {
    full: { ...named, weekday: 'long' },
    long: named,
    medium: locale === 'ja' ? padded : { ...named, month: 'short' },
    short: locale === 'us' ? { year: '2-digit', month: 'numeric', day: 'numeric' } : padded,
  }[dateStyle];
  const time = {
    medium: { hour: 'numeric', minute: 'numeric', second: 'numeric' },
    short: { hour: 'numeric', minute: 'numeric' },
  }[timeStyle];
  return { ...date, ...time };
}

const present = (parts, separator) => parts.filter(Boolean).join(separator);

// The functions below return patterns for date-time's format.
function datePattern(locale, options, weekdayName) {
  const year = { numeric: 'yyyy', '2-digit': 'yy' }[options.year];
  const month = { numeric: 'M', '2-digit': 'MM', short: 'MMM', long: 'MMMM' }[options.month];
  const day = { numeric: 'd', '2-digit': 'dd' }[options.day];
  const isNumeric = NUMERIC.includes(options.month) && Boolean(year || day);

  if (locale === 'ja') {
    const monthNumber = options.month === '2-digit' ? 'MM' : 'M';
    const withUnits = present([year && `${year}年`, month && `${monthNumber}月`, day && `${day}日`], '');
    const date = isNumeric ? present([year, month, day], '/') : withUnits;
    const letter = JAPANESE_WEEKDAYS[weekdayName];
    return date + ({ long: `${letter}曜日`, short: date ? `(${letter})` : letter }[options.weekday] ?? '');
  }
  const weekday = { long: 'EEEE', short: 'EEE' }[options.weekday];
  if (locale === 'gb') {
    const date = isNumeric ? present([day && 'dd', 'MM', year], '/') : present([day, month, year], ' ');
    return present([weekday, date], year ? ', ' : ' ');
  }
  const named = present([present([month, day], ' '), year], day ? ', ' : ' ');
  return present([weekday, isNumeric ? present([month, day, year], '/') : named], ', ');
}

function timePattern(locale, options, isMorning) {
  const minutes = present([options.minute && 'mm', options.second && 'ss'], ':');
  if (!options.hour) return minutes;
  const is12 = options.hour12 ?? (options.hourCycle ? options.hourCycle === 'h12' : locale === 'us');
  const isPadded = options.hour === '2-digit' || (!is12 && locale !== 'ja');
  const hour = (is12 ? 'h' : 'H').repeat(isPadded ? 2 : 1);
  if (locale === 'ja') {
    const half = isMorning ? '午前' : '午後';
    return (is12 ? half : '') + (minutes ? `${hour}:${minutes}` : `${hour}時`);
  }
  const britishHalf = isMorning ? "'am'" : "'pm'";
  const half = locale === 'gb' ? britishHalf : 'a';
  return present([present([hour, minutes], ':'), is12 && half], ' ');
}

// usual says which parts the method shows unless the options choose: 'date', 'time' or 'both'.
exports.date = (time, usual, localeName, givenOptions) => {
  const given = givenOptions ?? {};
  const locale = localeOf(localeName, DATE_ALTERNATIVE);
  checkOptions(given, DATE_OPTIONS, DATE_ALTERNATIVE);
  if (Number.isNaN(time)) return 'Invalid Date';

  const options = { ...partsOfStyles(locale, given), ...given };
  const hasDate = ['weekday', 'year', 'month', 'day'].some((name) => options[name]);
  const hasTime = ['hour', 'minute', 'second'].some((name) => options[name]);
  const isUnchosen = { date: !hasDate, time: !hasTime, both: !hasDate && !hasTime }[usual];
  if (isUnchosen && usual !== 'time') Object.assign(options, { year: 'numeric', month: 'numeric', day: 'numeric' });
  if (isUnchosen && usual !== 'date') Object.assign(options, { hour: 'numeric', minute: 'numeric', second: 'numeric' });

  const format = (pattern) => dateTime.format(time, pattern, options.timeZone);
  const parts = [datePattern(locale, options, format('EEE')), timePattern(locale, options, format('a') === 'AM')];
  const englishSeparator = options.month === 'long' ? " 'at' " : ', ';
  return format(present(parts, locale === 'ja' ? ' ' : englishSeparator));
};
