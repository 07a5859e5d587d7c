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
      // A name may be shared, so notify says who is meant. Only a member can be notified.
      const notify = person && issue.project.users.has(person) ? person : null;
      issue.addComment({ text: workflow.i18n(ctx.settings.reminder, notify ? `@${notify.fullName}` : '', days).trim(), notify });
    }
    return { reminded: issues.map(({ key }) => key), left: total - issues.length };
  },
};
