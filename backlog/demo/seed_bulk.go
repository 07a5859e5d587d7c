package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	bulkScreens  = []string{"注文一覧", "会員登録", "在庫照会", "請求書出力", "商品検索", "配送状況", "売上集計", "権限設定", "クーポン管理", "返品受付", "お知らせ配信"}
	bulkTriggers = []string{"検索条件を変更する", "CSVを取り込む", "続けて保存する", "ページを切り替える", "全角で入力する", "月をまたいで指定する", "添付を削除する"}
	bulkSymptoms = []string{"件数が合わない", "エラーになる", "表示が崩れる", "応答が遅くなる", "入力内容が消える"}
	bulkRemarks  = []string{
		"ステージング環境で再現しました。データが千件を超えたときだけ発生するようです。",
		"ログを確認したところ、同じ処理が二回呼ばれていました。原因を引き続き調べます。",
		"お客様から同じ内容の問い合わせが届いています。回避策があれば先に案内したいです。",
		"既存のデータには影響がないことを確認済みです。念のため夜間バッチの結果も見ておきます。",
		"仕様書の記載が古いままなので、修正とあわせて更新をお願いします。",
		"修正の方針は定例で合意しました。単体テストを追加してからレビューを依頼します。",
		"ほかの画面でも同じ部品を使っているため、横展開の確認が必要です。",
	}
)

// bulk is project BULK while it is being written.
type bulk struct {
	*seeder
	random      *rand.Rand
	environment *customField
}

func (s *seeder) seedBulk(p cast, count int) {
	s.as(p.ken, 130, 10).newProject(BulkProject, "基幹システム保守", form{"subtaskingEnabled": true, "grandchildIssueEnabled": true},
		p.me, p.yamada, p.suzuki, p.takahashi, p.ito, p.watanabe, p.sato)
	s.inJapanese()
	s.category("フロントエンド")
	s.category("バックエンド")
	s.category("インフラ")
	s.version("リリース 1.9", "法改正への対応", -120, -31)
	s.version(BulkMilestone, "画面と帳票の改善", -30, 30)
	s.version("リリース 2.1", "性能の改善", 31, 90)
	b := &bulk{seeder: s, random: rand.New(rand.NewPCG(600, 44))}
	b.environment = s.customField(fieldSingleList, BulkField, "本番", "ステージング", "開発")
	s.customField(fieldText, "問い合わせ番号")

	issues := make([]*issue, count)
	for n := range issues {
		s.as(oneFrom(b, s.project.members), 120-n*110/count, 9+float64(n*110%count)/float64(count)*9)
		issues[n] = b.newIssue(n, issues)
	}
	if count >= 7 {
		b.discuss(issues[1], issues[5:7])
	}
}

func oneFrom[T any](b *bulk, choices []T) T { return choices[b.random.IntN(len(choices))] }

func (b *bulk) newIssue(n int, earlier []*issue) *issue {
	p, me := b.project, b.userByID(MyID)
	screen, trigger, symptom := oneFrom(b, bulkScreens), oneFrom(b, bulkTriggers), oneFrom(b, bulkSymptoms)
	params := form{
		"priorityId": oneFrom(b, b.priorities), "categoryId[]": oneFrom(b, p.categories), "milestoneId[]": oneFrom(b, p.versions),
		"assigneeId": oneFrom(b, p.members), "estimatedHours": 1 + b.random.IntN(16), b.environment.parameter(): oneFrom(b, b.environment.Items),
	}
	if n%5 != 4 {
		params["dueDate"] = b.date(b.random.IntN(60) - 15)
	}
	status := oneFrom(b, p.statuses)
	// The caller's open issues are spread evenly, BulkMyOpen in each 600.
	if (n+1)*BulkMyOpen/600 > n*BulkMyOpen/600 {
		params["assigneeId"], status = me, oneFrom(b, p.statuses[:3])
	} else if params["assigneeId"] == me {
		status = p.statuses[3]
	}
	switch n {
	case 1:
		params["parentIssueId"], params["assigneeId"], params["priorityId"], status = earlier[0], p.members[2], priorityNormal, p.statuses[0]
	case 2, 3, 4:
		params["parentIssueId"] = earlier[1]
	}
	description := lines("## 概要", fmt.Sprintf("%s画面で%sと%s。", screen, trigger, symptom), "",
		"## 再現手順", "1. 担当者の権限でログインする", "2. "+screen+"画面を開く", "3. "+trigger, "",
		"## 補足", oneFrom(b, bulkRemarks))
	i := b.issue(oneFrom(b, p.issueTypes[:3]), fmt.Sprintf("%s画面で%sと%s", screen, trigger, symptom), description, params)
	// Set directly: a change log on each of thousands of issues serves no test.
	if i.Status = status; status.ID >= 3 {
		i.Resolution, i.ActualHours = b.resolutions[0], new(float64(1+b.random.IntN(32))/2)
	}
	return i
}

func (b *bulk) discuss(i *issue, related []*issue) {
	for _, other := range related {
		b.relate(i, other)
	}
	changes := map[int]form{
		1: {"statusId": 2}, 4: {"priorityId": priorityHigh}, 7: {"dueDate": b.date(50)}, 14: {"statusId": 3, "actualHours": 6},
		10: {"description": strings.Replace(i.Description, "担当者の権限", "管理者の権限", 1)},
	}
	for n := range ReviewComments {
		b.as(b.project.members[n%BulkMembers], 9-n/2, 10+float64(n%2)*5)
		text := bulkRemarks[n%len(bulkRemarks)]
		if params, ok := changes[n]; ok {
			params["comment"] = text
			b.update(i, params)
		} else {
			b.comment(i, text)
		}
	}
}
