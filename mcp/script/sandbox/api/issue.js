'use strict';

const host = require('./host');
const { cached } = require('./transaction');
const { Entity, ID, finish, ignoreRules, listOf, needText } = require('./entity');
const { setOf, paged, EntitySet } = require('./set');
const { User, wrapUser, checkAuthor } = require('./user');
const { projectById, needProject } = require('./project');
const { QUERIES, fieldsProxy } = require('./fields');
const { IssueRecord } = require('./issue-record');
const { IssueComment } = require('./comment');
const { Period } = require('./period');

// More than this is a duration in another unit.
const MAX_WORK_MINUTES = 999 * 60;

const records = new WeakMap();
const byKey = new Map();

function recordOf(issue) {
  const record = records.get(typeof issue === 'string' ? Issue.findById(issue) : issue);
  if (!record) throw new TypeError(`An issue is needed, and ${typeof issue === 'string' ? `there is no ${issue}` : `it was ${issue}`}.`);
  return record;
}

function wrap(view) {
  if (!view) return null;
  if (!byKey.has(view.key)) byKey.set(view.key, new Issue(new IssueRecord(view.projectId, view)));
  recordOf(byKey.get(view.key)).offer(view);
  return byKey.get(view.key);
}

const byId = (id) => wrap(host.query('issue', { name: String(id) }));

class Issue extends Entity {
  #record;
  #fields;
  #links;
  #comments;

  constructor(reporter, project, summary) {
    super();
    const isNew = !(reporter instanceof IssueRecord);
    if (isNew && project === undefined && reporter?.project) ({ reporter, project, summary } = reporter);
    if (isNew) checkAuthor(reporter, 'Creating an issue');
    const record = isNew ? new IssueRecord(needProject(project)[ID]) : reporter;
    this.#record = record;
    records.set(this, record);
    record.entity = this;
    record.created = (key) => byKey.set((record.ref = key), this);
    if (isNew) this.summary = summary ?? null;
  }

  static findById(id) { return byKey.get(id)?.#record.isCurrent ? byKey.get(id) : byId(needText(id, "An issue's id")); }
  static findByExtensionProperties(values) { return require('./extensions').find('Issue', values); }

  get [ID]() { return this.#record.sentRef() && this.#record.view.id; }
  get id() { return this.#record.sentRef(); }
  get idReadable() { return this.id; }
  get url() { return `${host.task.run.spaceURL}/view/${this.id}`; }
  get numberInProject() { return Number(this.id.split('-').pop()); }
  get project() { return projectById(this.#record.projectId); }
  set project(project) { throw host.notSupported('Moving an issue to another project', 'Create a new issue there, and close this one.'); }
  get isNew() { return this.#record.isNew; }
  get isReported() { return true; }

  get summary() { return this.#base.summary.get(this.#record); }
  set summary(text) { this.#base.summary.set(this.#record, text); }
  get description() { return this.#base.description.get(this.#record); }
  set description(text) { this.#base.description.set(this.#record, text); }

  get reporter() { return this.isNew ? User.current : wrapUser(this.#record.view.createdBy); }
  get updatedBy() { return wrapUser(this.#record.view.updatedBy) ?? this.reporter; }
  get created() { return this.#record.view.created; }
  get updated() { return this.#record.view.updated; }
  get isResolved() { return this.#base.status.get(this.#record).isResolved; }
  // Backlog keeps no time of resolving.
  get resolved() { return this.isResolved ? this.updated : null; }

  get #base() { return this.#record.fields.base; }
  get fields() { return (this.#fields ??= fieldsProxy(this.#record)); }
  get links() { return (this.#links ??= require('./links').linksOf(this.#record, { recordOf, wrap, byId })); }
  get attachments() { return setOf('attachments', () => this.#record.view.attachments); }
  get extensionProperties() { return require('./extensions').propertiesOf('Issue', this); }

  get tags() { return this.#base.category.get(this.#record); }
  hasTag(name) { return this.#base.category.current(this.#record).includes(this.#base.category.choices.find(name)); }

  addTag(name) {
    const tag = this.#base.category.accept(name);
    this.tags.add(tag);
    return tag;
  }

  removeTag(name) {
    if (!this.hasTag(name)) return null;
    const tag = this.#base.category.accept(name);
    this.tags.delete(tag);
    return tag;
  }

  get comments() {
    const record = this.#record;
    this.#comments ??= cached(() => (record.isNew ? [] : paged('comments', { id: record.view.id }, (view) => new IssueComment(this, view))));
    return new EntitySet(this.#comments, { name: 'comments', unsent: () => record.comments.map(({ entity }) => entity) });
  }

  addComment(text, author) {
    let notify;
    if (typeof text === 'object' && text !== null) ({ text, author, notify } = text);
    checkAuthor(author, 'Commenting');
    const view = { text: needText(text, "A comment's text"), created: Date.now(), updated: Date.now(), sent: ({ id }) => { view.id = id; } };
    if (view.text.trim() === '') throw new TypeError('A comment needs some text.');
    if (notify != null) view.notify = listOf(notify).map((user) => this.#base.assignee.encode(this.#base.assignee.accept(user)));
    this.#record.touch();
    this.#record.comments.push(view);
    return (view.entity = new IssueComment(this, view));
  }

  // Backlog has no work log: the minutes join the actual hours, and a comment tells of them.
  addWorkItem(description, date, author, duration) {
    if (typeof description === 'object' && description !== null) ({ description, date, author, duration } = description);
    checkAuthor(author, 'Logging work');
    if (!(Number.isFinite(duration) && duration >= 1 && duration <= MAX_WORK_MINUTES)) {
      throw new TypeError(`A work item needs a duration of 1 to ${MAX_WORK_MINUTES} minutes, and it was ${duration}.`);
    }
    const day = require('./date-time').format(date ?? Date.now(), 'yyyy-MM-dd');
    this.#record.logWork(duration);
    this.addComment(`${day} +${Period.ofHours(duration / 60)} ${description ?? ''}`.trim());
    return { description: description ?? null, date: date ?? Date.now(), author: User.current, duration };
  }

  isVisibleTo(user) { return user === User.current || this.project.users.has(user); }
  toJSON() { return this.id; }
  toString() { return this.id; }
}
for (const [name, query] of Object.entries(QUERIES)) {
  Object.defineProperty(Issue.prototype, name, { value(...values) { return query(recordOf(this), ...values); } });
}
finish(Issue, {
  applyCommand: "Set issue.fields, or use require('backlog').update_issue.",
  workItems: "Backlog keeps only a total: use issue.fields['Spent time'].",
  'addAttachment clearAttachments': "Pass files to require('backlog').update_issue.",
  copy: 'Use new entities.Issue(ctx.currentUser, project, summary), and set its fields.',
  'permittedGroup permittedGroups permittedUsers': 'Every member of the project sees every issue.',
  'votes voters watchers isStarred': "Use the watching tools of require('backlog').",
  'pullRequests vcsChanges': "Use the pull request tools of require('backlog').",
  'boards sprints ganttCharts': "Sprints are milestones: use issue.fields['Fix versions'].",
  'duplicateRoot mentionedInIssues mentionedInIssueComments': "Use issue.links['relates to'].",
  'becomesResolved becomesUnresolved becomesReported becomesRemoved editedComments': "A tool does not react to a change; use issue.becomes('State', value) for its own.",
  'draftId renderMarkup wikify channel ccUsers pauseSLA resumeSLA afterMinutes': 'Backlog has nothing like it.',
});
ignoreRules(Issue);
host.refuse(Issue, 'Issue.', { 'createDraft createSharedDraft': 'Backlog has no drafts. Use new entities.Issue(ctx.currentUser, project, summary).' });

Object.assign(exports, { Issue, wrapIssue: wrap, issueById: byId });
