// What both tools share: which issues are stale.
const backlog = require('backlog');
const dateTime = require('@jetbrains/youtrack-scripting-api/date-time');

const DAY = 24 * 60 * 60 * 1000;

exports.properties = {
  project: { type: 'string', description: 'Project key or name' },
  days: { type: 'integer', minimum: 1, description: "Days without an update. Default: the package's setting" },
  assignee: { type: 'string', description: "A name, 'me' or 'none'" },
  limit: { type: 'integer', minimum: 1, maximum: 100, default: 20 },
};

// Returns the stalest first. Days are calendar days in the space's zone.
exports.search = (ctx) => {
  const { project, assignee, limit, days = ctx.settings.days } = ctx.arguments;
  const dayNumber = (date) => dateTime.parse(date.slice(0, 10), 'yyyy-MM-dd', 'UTC') / DAY;
  const today = dayNumber(dateTime.format(Date.now()));
  const page = backlog.get_issues({
    project, assignee, limit,
    status: 'not closed',
    updated: `..${dateTime.format((today - days) * DAY, 'yyyy-MM-dd', 'UTC')}`,
    sort: 'updated asc',
    fields: ['summary', 'status', 'assignee', 'updated'],
  });
  if (page.partial) throw new Error(page.warning);
  const issues = page.issues.map(([key, summary, status, who, updated]) => ({ key, summary, status, assignee: who, idle_days: today - dayNumber(updated) }));
  return { total: page.total, issues };
};
