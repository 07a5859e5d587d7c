// The functions that every PAC script may call. dnsResolve and myIpAddress are in pac.go.

function alert() {}

function isPlainHostName(host) {
  return !host.includes('.');
}

function dnsDomainIs(host, domain) {
  return host.toLowerCase().endsWith(domain.toLowerCase());
}

function localHostOrDomainIs(host, fullName) {
  return host === fullName || (isPlainHostName(host) && fullName.startsWith(host + '.'));
}

function dnsDomainLevels(host) {
  return host.split('.').length - 1;
}

function isResolvable(host) {
  return dnsResolve(host) !== null;
}

function convert_addr(address) {
  return address.split('.').reduce((number, part) => (number << 8) | Number(part), 0);
}

function isInNet(host, network, mask) {
  const address = host && dnsResolve(host);
  const bits = convert_addr(mask);
  return Boolean(address) && (convert_addr(address) & bits) === (convert_addr(network) & bits);
}

function shExpMatch(text, pattern) {
  const escaped = pattern.replace(/[.+^${}[\]\\]/g, '\\$&');
  return new RegExp('^(?:' + escaped.replace(/\*/g, '.*').replace(/\?/g, '.') + ')$').test(text);
}

// The three functions of time take one value or a range, and then "GMT" if they do not mean local time.
var weekdayRange, timeRange, dateRange;
(function () {
  const days = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];
  const months = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];

  // clock returns a date whose UTC fields show the wanted time, and takes "GMT" off the arguments.
  function clock(args) {
    const now = new Date();
    if (args[args.length - 1] === 'GMT') {
      args.pop();
      return now;
    }
    return new Date(now.getTime() - now.getTimezoneOffset() * 60000);
  }

  // A range may wrap around, as from Friday to Monday.
  function between(low, value, high) {
    return low <= high ? low <= value && value <= high : low <= value || value <= high;
  }

  function halves(args) {
    return args.length === 1 ? [args, args] : [args.slice(0, args.length / 2), args.slice(args.length / 2)];
  }

  weekdayRange = function (...args) {
    const now = clock(args);
    const [from, to] = halves(args);
    return between(days.indexOf(from[0]), now.getUTCDay(), days.indexOf(to[0]));
  };

  timeRange = function (...args) {
    const now = clock(args);
    const [from, to] = halves(args);
    const count = (parts) => parts.slice(0, from.length).reduce((total, part) => total * 60 + Number(part), 0);
    return between(count(from), count([now.getUTCHours(), now.getUTCMinutes(), now.getUTCSeconds()]), count(to));
  };

  dateRange = function (...args) {
    const now = clock(args);
    // Each part is a month's name, a year or a day. A date is compared as the number yyyymmdd, less the parts not given.
    const given = (part) => (months.includes(part) ? months.indexOf(part) * 100 : part > 31 ? part * 10000 : Number(part));
    const current = (part) =>
      months.includes(part) ? now.getUTCMonth() * 100 : part > 31 ? now.getUTCFullYear() * 10000 : now.getUTCDate();
    const sum = (parts, value) => parts.reduce((total, part) => total + value(part), 0);
    const [from, to] = halves(args);
    return between(sum(from, given), sum(from, current), sum(to, given));
  };
})();
