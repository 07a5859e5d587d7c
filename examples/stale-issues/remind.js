const entities = require('@jetbrains/youtrack-scripting-api/entities');
const workflow = require('@jetbrains/youtrack-scripting-api/workflow');
const stale = require('./stale');

exports.aiTool = {
  name: 'remind',
  description: "Comment on a project's stale issues, mentioning each one's assignee or else its creator. A reminded issue is no longer stale.",
  inputSchema: { type: 'object', properties: stale.properties, required: ['project'] },
  annotations: { title: 'Remind of stale issues', destructiveHint: false },
  execute: (ctx) => {
    const { total, issues } = stale.search(ctx);
    // The comments wait until execute returns, and then go as one approval.
    for (const { key, idle_days: days } of issues) {
      const issue = entities.Issue.findById(key);
      const person = issue.fields.Assignee ?? issue.reporter;
      issue.addComment(workflow.i18n(ctx.settings.reminder, person ? `@${person.fullName}` : '', days));
    }
    return { reminded: issues.map(({ key }) => key), left: total - issues.length };
  },
};
