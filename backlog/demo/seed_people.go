package demo

import "strings"

// cast is the invented staff of the demo space.
type cast struct {
	me, ken, emma, diego, priya                             *user
	yamada, suzuki, takahashi, ito, watanabe, sato, satoToo *user
}

func (s *seeder) seedPeople() cast {
	p := cast{
		me: s.person(MyName, "mika.tanaka", "en"), ken: s.person(AdminName, "ken.sato", "en"),
		emma:  s.person(ColleagueName, "emma.clarke", "en"),
		diego: s.person("Diego Alvarez", "diego.alvarez", "en"), priya: s.person("Priya Nair", "priya.nair", "en"),
		yamada: s.person("山田 花子", "hanako.yamada", "ja"), suzuki: s.person("鈴木 一郎", "ichiro.suzuki", "ja"),
		takahashi: s.person("高橋 美咲", "misaki.takahashi", "ja"), ito: s.person("伊藤 大輔", "daisuke.ito", "ja"),
		watanabe: s.person("渡辺 さくら", "sakura.watanabe", "ja"),
		sato:     s.person(TwinName, "takeshi.sato", "ja"), satoToo: s.person(TwinName, "takeru.sato", "ja"),
	}
	p.ken.RoleType = roleAdministrator
	// Backlog often withholds these.
	p.priya.UserID, p.priya.Lang, p.priya.NulabAccount, p.priya.LastLoginTime = "", "", nil, ""
	p.satoToo.UserID = ""

	s.as(p.ken, 400, 10)
	s.teams = []*team{
		{named: *newNamed(TeamID, "Mobile"), Members: []*user{p.me, p.emma, p.diego}, audit: s.newAudit()},
		{named: *newNamed(TeamID+1, "品質保証"), Members: []*user{p.takahashi, p.watanabe}, audit: s.newAudit()},
	}
	return p
}

func (s *seeder) person(name, login, lang string) *user {
	u := &user{
		named: *newNamed(MyID+int64(len(s.users)), name), UserID: nullable(login), RoleType: roleMember, Lang: nullable(lang),
		MailAddress:   nullable(login + "@hoshi.example"),
		NulabAccount:  &nulabAccount{NulabID: gitHash(login)[:10], Name: name, UniqueID: strings.ReplaceAll(login, ".", "-")},
		Keyword:       nullable(name + " " + strings.ToUpper(strings.ReplaceAll(login, ".", " "))),
		LastLoginTime: nullable(stampOf(s.today.AddDate(0, 0, -len(s.users)%3))),
	}
	s.users = append(s.users, u)
	return u
}
