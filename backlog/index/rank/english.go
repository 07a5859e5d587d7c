package rank

import "strings"

// stem takes the ending off an English word, so that "logs", "logged" and "logging" are one term.
func stem(word string) string {
	if len(word) < 4 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	if !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	for _, ending := range []string{"ing", "ed", "ion", "e"} {
		root, found := strings.CutSuffix(word, ending)
		// "string" and "red" have no ending, and "version" is no form of "verse".
		isRoot := len(root) >= 3 && strings.ContainsAny(root, "aeiouy")
		if found && isRoot && (ending != "ion" || len(root) >= 5) {
			word = root
			break
		}
	}
	last := len(word) - 1
	switch {
	case word[last] == 'y':
		// "retry" and "retries"
		return word[:last] + "i"
	case last >= 3 && word[last] == word[last-1], last >= 4 && word[last-1:] == "us":
		// "log" and "logged"; "status" and "statuses"
		return word[:last]
	}
	return word
}

// isFunctionWord reports whether a word carries a sentence rather than its subject.
// Questions are full of these and reports are not, so their rarity must not make them count.
func isFunctionWord(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "there", "any", "some",
		"i", "me", "my", "we", "us", "our", "you", "your", "he", "she", "it", "its", "they", "them", "their",
		"am", "is", "are", "was", "were", "be", "been", "do", "does", "did", "have", "has", "had",
		"can", "could", "will", "would", "should", "s", "t",
		"what", "which", "who", "when", "where", "why", "how",
		"and", "or", "but", "if", "so", "as", "of", "to", "in", "on", "at", "by", "for", "from", "with", "about":
		return true
	}
	return false
}
