// Articles are wiki pages. A '/' in a page's name makes it a child.
'use strict';

const host = require('./host');
const { Record } = require('./transaction');
const extensions = require('./extensions');
const { attachmentsOf } = require('./attachment');
const { Entity, ID, PLACEHOLDER, NOTHING_LIKE_IT, SEEN_BY_ALL, finish, ignoreRules, needText } = require('./entity');
const { kinds } = require('./references');
const { setOf } = require('./set');
const { User, wrapUser, checkAuthor } = require('./user');
const { projectById, needProject } = require('./project');
const { choicesOf } = require('./values');

const known = new Map();
const records = new WeakMap();

class ArticleRecord extends Record {
  // The version of the content that the script last read.
  seenVersion;

  constructor(projectId, view) { super('article', projectId, view && String(view.id), view); }

  blank() { return { created: Date.now(), updated: Date.now(), body: { content: '', tags: [], attachments: [] } }; }

  // A list of pages comes without their text.
  get body() {
    if (!this.view.body) this.reload();
    return this.view.body;
  }

  get title() { return this.changes.get('name'); }

  get content() {
    if (!this.changes.has('content')) this.seenVersion = this.body.version;
    return this.changes.get('content') ?? this.body.content;
  }

  change(name, value) {
    this.touch();
    this.changes.set(name, value);
  }

  creation() {
    const args = { project: `(id ${this.projectId})`, ...Object.fromEntries(this.changes) };
    return { tool: 'add_wiki', arguments: args, done: ({ id }) => known.set((this.ref = String(id)), this.entity) };
  }

  updates() {
    if (this.isNew) return [];
    const args = {};
    const [name, content] = [this.changes.get('name'), this.changes.get('content')];
    if (name !== undefined && name !== this.view.name) args.name = name;
    if (content !== undefined && content !== this.body.content) {
      // To the tool, empty content means "not given".
      Object.assign(args, content === '' ? { edits: [{ find: this.body.content, replace: '' }] } : { content }, { version: this.seenVersion ?? this.body.version });
    }
    return Object.keys(args).length > 0 ? [{ tool: 'update_wiki', arguments: { wiki: this.ref, ...args }, pageVersion: args.version }] : [];
  }

  settle() {
    if (this.changes.has('content')) this.seenVersion = undefined;
    super.settle();
  }
}

const parentName = (name) => name.slice(0, Math.max(name.lastIndexOf('/'), 0));

function wrap(view) {
  if (!view) return null;
  const id = String(view.id);
  if (!known.has(id)) known.set(id, new Article(new ArticleRecord(view.projectId, view)));
  records.get(known.get(id)).offer(view);
  return known.get(id);
}

class Article extends Entity {
  #record;
  #wrapAttachment;

  // Scripts pass the three values, or one object that has them. For a page that exists, wrap passes its record.
  constructor(author, project, summary) {
    super();
    if (author instanceof ArticleRecord) {
      this.#adopt(author);
      return;
    }
    const given = project === undefined && author?.project ? author : { author, project, summary };
    checkAuthor(given.author, 'Creating an article');
    this.#adopt(new ArticleRecord(needProject(given.project)[ID]));
    this.summary = given.summary;
  }

  #adopt(record) {
    this.#record = record;
    records.set(this, record);
    record.entity = this;
  }

  static findById(id) {
    const name = needText(id, "An article's id");
    const article = known.get(name);
    return article && records.get(article).isCurrent ? article : wrap(host.query('article', { name }));
  }

  static findByExtensionProperties(values) { return extensions.find('Article', values); }

  get [PLACEHOLDER]() { return this.isNew ? this.#record.placeholder : undefined; }
  get [ID]() { return Number(this.id); }
  get id() { return this.#record.sentRef(); }
  get url() { return `${host.task.run.spaceURL}/alias/wiki/${this.id}`; }
  get project() { return projectById(this.#record.projectId); }
  get isNew() { return this.#record.isNew; }

  get summary() { return this.#record.changes.get('name') ?? this.#record.view.name; }
  set summary(text) {
    if (needText(text, "An article's summary").trim() === '') throw new TypeError('An article needs a summary.');
    this.#record.change('name', String(text));
  }

  get content() { return this.#record.content; }
  set content(text) { this.#record.change('content', text === null ? '' : needText(text, "An article's content")); }
  get description() { return this.content; }
  set description(text) { this.content = text; }

  get author() { return this.isNew ? User.current : wrapUser(this.#record.view.createdBy); }
  get updatedBy() { return wrapUser(this.#record.view.updatedBy) ?? this.author; }
  get created() { return this.#record.view.created; }
  get updated() { return this.#record.view.updated; }
  get extensionProperties() { return extensions.propertiesOf('Article', this); }

  get tags() {
    const choices = choicesOf('tag', this.#record.projectId);
    return setOf("An article's tags", () => this.#record.body.tags.map((view) => choices.wrap(view)));
  }

  get attachments() {
    this.#wrapAttachment ??= attachmentsOf({ article: this });
    return setOf('attachments', () => this.#record.body.attachments.map(this.#wrapAttachment));
  }

  get parentArticle() { return this.project.articles.find(({ summary }) => summary === parentName(this.summary)) ?? null; }
  set parentArticle(parent) {
    const ownName = this.summary.split('/').pop();
    this.summary = parent === null ? ownName : `${parent.summary}/${ownName}`;
  }

  get childArticles() {
    return setOf('childArticles', () => this.project.articles.filter(({ summary }) => parentName(summary) === this.summary));
  }

  hasTag(name) { return this.tags.some((tag) => tag.name === name); }
  toJSON() { return this.id; }
  toString() { return this.id; }
}
finish(Article, {
  'comments editedComments pinnedComments addComment': 'Wiki pages have no comments. Add to article.content.',
  'addTag removeTag': "Start the summary with the tags in brackets, as in '[draft] Plan'.",
  addAttachment: "Pass files to require('backlog').update_wiki.",
  'permittedGroups permittedUsers': SEEN_BY_ALL,
  'numberInProject isStarred': NOTHING_LIKE_IT,
});
ignoreRules(Article);
host.refuse(Article, 'Article.', {
  createDraft: 'Backlog has no drafts. Use new entities.Article(ctx.currentUser, project, summary).',
});

kinds.Article = { type: Article, byId: Article.findById, wrap };
exports.Article = Article;
