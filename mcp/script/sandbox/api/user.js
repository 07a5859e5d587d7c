// A user of the space.
'use strict';

const host = require('./host');
const extensions = require('./extensions');
const { Entity, ID, finish, interning, needText } = require('./entity');
const { kinds } = require('./references');
const { setOf } = require('./set');

const ADMINISTRATOR = 1;
const MEMBER = 2;
const REPORTERS = [3, 5];

const current = host.once(() => wrapUser(host.query('myself')));
const language = host.once(() => host.query('language'));

function only(views, text) {
  if (views.length <= 1) return wrapUser(views[0]);
  const logins = views.map((view) => wrapUser(view).login);
  throw new Error(`'${text}' fits ${views.length} users. Use a login: ${logins.join(', ')}.`);
}

class User extends Entity {
  #view;

  constructor(view) {
    super();
    if (!view?.id) throw host.notSupported('new User()', 'An administrator adds users in Backlog.');
    this.#view = view;
  }

  static fieldType = 'User.fieldType';
  static get current() { return current(); }
  static findByLogin(login) { return only(host.query('users', { name: needText(login, 'A login') }), login); }
  static findUniqueByEmail(email) { return User.findByLogin(email); }
  static findByExtensionProperties(values) { return extensions.find('User', values); }

  static findByEmail(email) {
    const users = host.query('users', { name: needText(email, 'An e-mail address') }).map(wrapUser);
    return setOf('The result of findByEmail', () => users);
  }

  get [ID]() { return this.#view.id; }
  // Backlog leaves the login out of some replies.
  get login() { return this.#view.login || String(this.#view.id); }
  get fullName() { return this.#view.name; }
  get visibleName() { return this.#view.name; }
  get name() { return this.#view.name; }
  get email() { return this.#view.email || null; }
  get avatarUrl() { return null; }
  get language() { return this === current() ? language() : null; }
  get timeZoneId() { return host.zone(); }
  get extensionProperties() { return extensions.propertiesOf('User', this); }

  // An estimate from membership and role. Backlog itself has the last word on each request.
  hasPermission(key, project) {
    const { role } = this.#view;
    if (project && !kinds.Project.need(project).users.has(this)) return false;
    if (role === ADMINISTRATOR || /^(READ|VIEW)_/.test(key)) return true;
    if (/^CREATE_(ISSUE|COMMENT|ATTACHMENT_ISSUE)$/.test(key)) return role === MEMBER || REPORTERS.includes(role);
    return role === MEMBER && /ISSUE|COMMENT|ARTICLE|WORK_ITEM/.test(key);
  }

  canLinkIssue(issue) { return this.hasPermission('UPDATE_ISSUE', issue.project); }
  toJSON() { return this.login; }
  toString() { return this.login; }
}
finish(User, {
  'groups teams isInGroup hasRole type': 'Use user.hasPermission(key, project) or project.users.',
  'notify notifyOnCase sendMail sendJabber': 'Mention the user in a comment, or use issue.addComment({ text, notify: user }).',
  'watchIssue unwatchIssue isWatchingIssue watchArticle unwatchArticle': "Use the watching tools of require('backlog').",
  'voteIssue unvoteIssue canVoteIssue canUnvoteIssue isVotedForIssue': 'Backlog has no votes.',
  'getTag getSharedTag tags': 'Tags are categories of a project: use issue.addTag(name).',
  'isBanned isOnline isSystem isEmailVerified registered ringId attributes firstDayOfWeeks pinnedSavedQueries':
    'Backlog gives a login, a name and an e-mail address.',
});

const intern = interning((view) => ({ view, user: new User(view) }));

// A later reply may have what an earlier one left out.
function wrapUser(view) {
  if (!view) return null;
  const known = intern(view.id, view);
  for (const [name, value] of Object.entries(view)) known.view[name] ||= value;
  return known.user;
}

// Backlog always names the key's owner as the author.
function checkAuthor(author, what) {
  if (author == null || author === current()) return;
  throw host.notSupported(`${what} as another user`, 'Pass ctx.currentUser, and name the person in the text.');
}

kinds.User = { type: User, byId: (id) => wrapUser(host.query('users', { id })[0]) };
module.exports = { User, wrapUser, checkAuthor };
