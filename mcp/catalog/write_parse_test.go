package catalog

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/width"

	"backlog-mcp/backlog"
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
		var to recipients
		if err := to.addMentioned("APP", members, mentionsIn(text), nil); err != nil || len(to.people) != 1 || to.people[0] != member {
			t.Fatalf("%q notifies %v: %v", text, to.people, err)
		}
		var again recipients
		if err := again.addMentioned("APP", members, mentionsIn(text+" more"), mentionsIn(text)); err != nil || len(again.people) > 0 {
			t.Fatalf("editing %q notifies %v again: %v", text, again.people, err)
		}
	}
}

func TestANumberIsReadAsPeopleWriteIt(t *testing.T) {
	random, printer := rand.New(rand.NewPCG(3, 4)), message.NewPrinter(language.Japanese)
	for range 2000 {
		number := float64(random.IntN(2e9)-1e9) / 100
		text := printer.Sprintf("%.2f", number)
		for _, typed := range []string{text, width.Widen.String(text), " " + text + " 円"} {
			if got, err := numberWithin(backlog.CustomField{Unit: "円"}, typed); err != nil || got != strconv.FormatFloat(number, 'f', -1, 64) {
				t.Fatalf("%q is read as %q: %v", typed, got, err)
			}
		}
	}
}
