package draft

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/change"
)

func TestAMentionNamesItsMemberHoweverItIsTyped(t *testing.T) {
	members := []backlog.User{{ID: 1, Name: "Ann Lee"}, {ID: 2, Name: "Ann Leeson"}, {ID: 3, Name: "山田 花"}, {ID: 4, Name: "山田 花子"}, {ID: 5, Name: "José Ruiz"}}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 2000 {
		member := members[random.IntN(len(members))]
		name := "@" + strings.ReplaceAll(member.Name, " ", pick(" ", "", "　"))
		text := pick("", "cc ", "確認：", "a\r\n", "`code` ", "{code}\n@Ann Lee\n{/code}\n") +
			pick(name, strings.ToUpper(name), width.Widen.String(name)) + pick("", ", look", " look", "さん、", "\r\nnext")
		var first, again change.Change
		err := addMentioned(&first, members, mentionsIn(text), nil)
		if notified := first.Recipients.People(); err != nil || len(notified) != 1 || notified[0].ID != member.ID {
			t.Fatalf("%q notifies %v: %v", text, notified, err)
		}
		err = addMentioned(&again, members, mentionsIn(text+" more"), mentionsIn(text))
		if notified := again.Recipients.People(); err != nil || len(notified) > 0 {
			t.Fatalf("editing %q notifies %v again: %v", text, notified, err)
		}
	}
}
