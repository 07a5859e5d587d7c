//go:build !headless

package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

const (
	maxCalls = 100_000
	// logPause lets a burst of calls gather into one redraw.
	logPause = 250 * time.Millisecond
)

func (a *app) watchSettings() {
	// Without a watch, changes from other processes show at the next reload.
	_ = a.host.Pipeline.Watch(a.ctx, func() { a.post(func() { a.reload(); a.scanPackages() }) })
}

func (a *app) reload() {
	inOrder(a, func(context.Context) (space.State, error) { return a.host.Spaces.State() }, a.setState)
}

func (a *app) setState(state space.State, err error) {
	before := a.state.Settings
	if state.Settings.Version == 0 { // unreadable: keep the language and the port
		state.Settings = before
	}
	a.state, a.stateErr = state, err
	if !state.On {
		a.approvals.endGrants()
		a.approvals.denyAll()
	}
	if a.applyLanguage() {
		a.calls.Redescribe()
		a.window.rebuild()
	}
	now := state.Settings
	if now.Port != before.Port {
		a.serveHTTP()
	}
	if now.Port != before.Port || now.KeychainRevision != before.KeychainRevision {
		a.scanClients()
	}
	a.checkKeys()
}

// change saves a setting. If that fails, the controls go back to what is stored.
func (a *app) change(edit func(*settings.Settings)) {
	inOrder(a, func(context.Context) (struct{}, error) {
		return struct{}{}, a.host.Store.Update(func(current *settings.Settings) error {
			edit(current)
			return nil
		})
	}, func(_ struct{}, err error) {
		if err != nil {
			a.window.rebuild()
			a.showError(i18n.T("The setting was not saved"), err)
		}
	})
	a.reload()
}

func (a *app) switchTo(on bool) { a.change(func(s *settings.Settings) { s.On = on }) }

// withMember returns a list that holds name or does not.
func withMember(list []string, name string, member bool) []string {
	list = slices.DeleteFunc(slices.Clone(list), func(other string) bool { return other == name })
	if member {
		list = append(list, name)
	}
	return list
}

func (a *app) applyLanguage() (changed bool) {
	language := a.state.Settings.Language
	if language == "" {
		language = lang.SystemLocale().LanguageString()
	}
	if changed = i18n.UseJapanese(strings.HasPrefix(language, "ja")); changed {
		// Fyne words its own menus for the system's locale, so the chosen language is filed under that.
		_ = lang.AddTranslationsForLocale(i18n.ToolkitTexts(), lang.SystemLocale())
	}
	return changed
}

func newFeed() *feed.Feed {
	return feed.New(maxCalls, func(entry activity.Entry) string { return clientName(entry.Client) + " " + outcomeText(entry) })
}

func (a *app) followLog() {
	first := true
	err := a.host.Log.FollowLast(a.ctx, maxCalls, func(batch []activity.Entry) {
		switch {
		case first:
			first = false
			history := newFeed()
			history.Add(batch)
			a.post(func() {
				history.SetFilter(a.calls.Filter())
				a.calls, a.callsLoaded = history, true
				a.redraw()
			})
		case len(batch) == 0:
			seen, _ := a.host.Log.LastSeen()
			a.post(func() {
				if len(seen) != len(a.lastSeen) { // a new client, which may have been set up by hand
					a.scanClients()
				}
				a.lastSeen = seen
				a.redraw()
			})
		default:
			a.post(func() { a.addCalls(batch) })
			time.Sleep(logPause)
		}
	})
	a.post(func() { a.logErr, a.callsLoaded = err, true; a.redraw() })
}

func (a *app) addCalls(batch []activity.Entry) {
	a.calls.Add(batch)
	for _, entry := range batch {
		failed := slices.Contains([]string{string(backlog.BadKey), string(backlog.Network), string(backlog.Timeout), reasonNoKey, reasonKeychain}, entry.Reason)
		if failed || entry.Outcome == activity.OK && entry.Requests > 0 {
			a.noteContact(entry.Space, failed)
		}
	}
	a.redraw()
}

// noteContact tests a space again when an exchange with it contradicts the last test.
func (a *app) noteContact(spaceURL string, failed bool) {
	space, err := a.state.Space(spaceURL)
	if check := a.keys[spaceURL]; err == nil && !check.running && failed != (check.err != nil) {
		a.checkKey(space)
	}
}

// keyCheck is the last test of a space's key.
type keyCheck struct {
	// basis is what the result depends on; a change of it calls for another test.
	basis   string
	at      time.Time
	running bool
	account space.Account
	err     error
}

func (a *app) keyBasis() string {
	return fmt.Sprint(a.state.Settings.KeychainRevision, " ", a.state.Settings.Proxy)
}

// checkKeys tests untested keys, but only for a user who is looking or has a problem to clear.
func (a *app) checkKeys() {
	for _, space := range a.state.Spaces {
		if check := a.keys[space.URL]; a.state.On && check.basis != a.keyBasis() && (a.window.visible || check.err != nil) {
			a.checkKey(space)
		}
	}
}

func (a *app) checkKey(served space.Served) {
	if served.Demo {
		return
	}
	check := a.keys[served.URL]
	check.basis, check.at, check.running = a.keyBasis(), time.Now(), true
	a.keys[served.URL] = check
	background(a, func(ctx context.Context) (space.Account, error) {
		ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
		defer cancel()
		return a.host.Spaces.Check(ctx, served.URL)
	}, func(account space.Account, err error) {
		if a.keys[served.URL].at.Equal(check.at) {
			check.account, check.err, check.running = account, err, false
			a.keys[served.URL] = check
		}
	})
}

// backlogTimeout bounds the window's own requests, which no tool call's deadline covers.
const backlogTimeout = 20 * time.Second
