package rank

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"障害です":              "障 障害 害 害で です",
		"ﾊﾞｸﾞ":              "バグ",
		"ＣＳＶを出力":            "csv を出 出 出力 力",
		"APP-3 in v2.10.":   "app 3 app_3 in v2 10 v2_10",
		"葛\U000E0100飾":      "葛 葛飾 飾",
		"zero\u200bwidth ?": "zerowidth",
	} {
		if got, _ := Terms(text); strings.TrimSpace(got) != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestFormsOfAWordAreOneTerm(t *testing.T) {
	stems := map[string]bool{}
	groups := []string{
		"log logs logged logging", "retry retries retried retrying", "close closes closed closing", "status statuses", "api apis",
		"class classes", "create created creating creation", "connect connected connection connections", "string strings", "verse", "version",
	}
	for _, group := range groups {
		words := strings.Fields(group)
		stems[stem(words[0])] = true
		for _, word := range words {
			if stem(word) != stem(words[0]) {
				t.Errorf("%s gives %s, but %s gives %s", word, stem(word), words[0], stem(words[0]))
			}
		}
	}
	if len(stems) != len(groups) {
		t.Errorf("different words share a term: %v", stems)
	}
}

func TestHiraganaCountsAsAWordButNotAsGrammar(t *testing.T) {
	has := func(query, term string) bool {
		return slices.ContainsFunc(Parse(query).Terms, func(each Term) bool { return each.Text == term })
	}
	if has("保存できないのですが", "です") || !has("ふりがな 保存", "ふり") || !has("どうすればいいですか", "どう") {
		t.Error("hiragana is weighed wrongly")
	}
}

func TestKeywords(t *testing.T) {
	got := Keywords("Why are ＣＳＶ exports failing? 請求書のダウンロード")
	if want := []string{"ダウンロード", "請求書", "export", "fail", "csv"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneCloseMatchBeatsLooseOnes(t *testing.T) {
	items := [][]Passage{
		{{Title: "Notes", Body: "The printer stands by the window, where the session on planning is held."}},
		{{Title: "Session expires early"}},
		{{Title: "Printer jams on labels"}},
		{{Title: "Nothing alike"}},
	}
	corpus := CorpusOf(items)
	ranked := Order([]*Scorer{NewScorer(Parse("printer jams"), corpus), NewScorer(Parse("session expired"), corpus)}, items)
	if len(ranked) != 3 || ranked[2].Item != 0 {
		t.Errorf("got %+v", ranked)
	}
}

func anyText(t *rapid.T) string {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"障害", "です", "ｶﾞ", " ", "\n", `"`, "a.b", "-", "Logs", "ies", "。"}))
	return strings.Repeat(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""), rapid.SampledFrom([]int{1, 1, 200}).Draw(t, "times"))
}

func TestAnyTextIsCutWholeAndFindsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyText(t)
		parts := Cut(text)
		isBad := func(part string) bool { return len(part) > passageBytes || !utf8.ValidString(part) }
		if strings.Join(parts, "") != text || slices.ContainsFunc(parts, isBad) {
			t.Fatalf("cut into %q", parts)
		}
		query := Parse(parts[0])
		for _, term := range query.Terms {
			// The index puts a term between quotation marks, and between spaces.
			if term.Text == "" || strings.ContainsAny(term.Text, "\" \n*") {
				t.Fatalf("the term %q is not safe", term.Text)
			}
		}
		items := [][]Passage{{{Body: parts[0]}}}
		ranked := Order([]*Scorer{NewScorer(query, CorpusOf(items))}, items)
		if len(query.Terms) > 0 && (len(ranked) != 1 || !query.HasPhrases(parts[0])) {
			t.Fatal("the text does not find itself")
		}
		for _, item := range ranked {
			if excerpt := item.Excerpt(); len(excerpt) > 3*pieceBytes*excerptPieces || !utf8.ValidString(excerpt) {
				t.Fatalf("the excerpt is %q", excerpt)
			}
		}
	})
}
