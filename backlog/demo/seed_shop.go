package demo

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

func (s *seeder) seedShop(p cast) {
	shop := s.as(p.ken, 150, 10).newProject(JapaneseProject, "通販サイト刷新",
		form{"chartEnabled": true, "textFormattingRule": "backlog", "subtaskingEnabled": true, "useGit": false},
		p.me, p.emma, p.yamada, p.suzuki, p.takahashi, p.sato, p.satoToo)
	s.inJapanese()
	task, bug, request := shop.issueTypes[0], shop.issueTypes[1], shop.issueTypes[2]
	waiting := s.add("statuses", form{"name": "顧客確認待ち", "color": "#eda62a"})
	payment, delivery, screens := s.category("決済"), s.category("配送"), s.category("画面")
	first, second := s.version("第1次リリース", "決済と配送", -40, 10), s.version("第2次リリース", "会員機能", 11, 60)
	impact := s.customField(fieldSingleList, RequiredField, "全顧客", "一部の顧客", "社内のみ")
	impact.Required = true
	ticket := s.customField(fieldText, "問い合わせ番号")

	tax := s.as(p.takahashi, 9, 10).issue(bug, "軽減税率の商品で消費税が1円ずれる", lines(
		"* 現象", "8%と10%の商品を同時に注文すると、確認画面と請求書で''消費税が1円ずれる''。", "",
		"* 再現手順", "+ 緑茶（8%）を3点、湯のみ（10%）を1点カートに入れる", "+ 注文を確定して請求書を開く", "",
		"|箇所|消費税|h", "|確認画面|214円|", "|請求書|215円|", "", "端数処理の決まりは [[運用マニュアル]] を参照。"),
		form{"assigneeId": p.me, "priorityId": priorityHigh, "categoryId[]": payment, "milestoneId[]": first,
			"dueDate": s.date(-2), "estimatedHours": 6, impact.parameter(): 1, ticket.parameter(): "Q-20418"})
	s.as(p.me, 8, 11).update(tax, form{"statusId": 2,
		"comment": "確認画面だけ明細ごとに切り捨てていました。\n{code}\ntax += floor(price * rate)\n{/code}"})
	s.as(p.yamada, 1, 15).comment(tax, mention(p.me)+" 経理に確認しました。税率ごとに合計してから、1回だけ切り捨ててください。")
	s.as(p.me, 0, 9).update(tax, form{"actualHours": 4.5, "comment": "承知しました。本日中に修正してステージングへ反映します。"})

	for n, row := range []struct {
		kind                 *issueType
		summary, description string
		owner                *user
		area                 *category
		release              *version
		status               any
		due                  int
	}{
		{task, "コンビニ払いの期限切れメールを作る", "支払期限の前日と当日に送る。文面は''です・ます調''で統一する。", p.suzuki, payment, first, 2, 3},
		{bug, "離島の送料が計算されない", "郵便番号が 100-21 で始まる住所で、送料が0円になる。", p.sato, delivery, first, 3, -1},
		{request, "のし紙の名入れに対応してほしい", "お歳暮の時期に毎年30件ほど電話で受けている。\n- 表書きを選べること\n- 名前は20文字まで", p.satoToo, screens, second, waiting, 30},
		{task, "配送業者との接続試験", "送り状の発行と、追跡番号の取り込みを確認する。", p.me, delivery, first, nil, 6},
		{task, "トップページのバナーを差し替える", "季節の特集に合わせて3枚を入れ替える。", p.yamada, screens, first, statusClosed, -4},
	} {
		i := s.as(p.takahashi, 8-n, 13).issue(row.kind, row.summary, row.description,
			form{"assigneeId": row.owner, "categoryId[]": row.area, "milestoneId[]": row.release, "dueDate": s.date(row.due),
				"estimatedHours": 2 * (n + 1), impact.parameter(): n%3 + 1})
		if row.status != nil {
			s.as(row.owner, n%3, 14).update(i, form{"statusId": row.status})
		}
	}

	s.as(p.yamada, 140, 10).wiki("Home", "* 通販サイト刷新\n決済と配送を第1次、会員機能を第2次でリリースします。\n\n** よく使うページ\n- [[運用マニュアル]]")
	s.as(p.yamada, 30, 16).wiki("[運用] 運用マニュアル", operationsManual(LongWikiLength*s.scale))
	s.as(p.suzuki, 3, 17).document("", "", "📝", "定例会議の議事録", "# 定例会議\n\n## 決定事項\n\n- 消費税の端数は税率ごとに切り捨てる\n- 第1次リリースの日程は変えない")
	s.share(s.directory("設計書"), shiftJISFile("送料一覧.csv",
		"地域,送料,お届けの目安\r\n北海道,1200,三日後\r\n関東,600,翌日\r\n関西,700,翌日\r\n沖縄・離島,1800,五日後\r\n"))
}

// operationsManual is exactly length characters long, and no two of its lines
// but the blank ones are the same.
func operationsManual(length int) string {
	const ending = "\n以上で運用マニュアルは終わりです。"
	topics := []string{"受注の確認", "入金の消し込み", "出荷の指示", "返品の受付", "在庫の棚卸し", "問い合わせへの回答", "請求書の再発行"}
	steps := []string{
		"管理画面で対象の一覧を開き、前の営業日から残っているものがないか確認します。",
		"金額と数量を元の伝票と照らし合わせ、違いがあれば作業を止めて責任者に連絡します。",
		"お客様に連絡するときは定型文を使い、注文番号を必ず件名に入れてください。",
		"作業が終わったら、件数と気づいた点を日報に記録して次の担当者に引き継ぎます。",
	}
	var page strings.Builder
	page.Grow(length * 3)
	room := length - utf8.RuneCountInString(ending)
	write := func(line string) {
		count := utf8.RuneCountInString(line)
		if count > room {
			line, count = string([]rune(line)[:room]), room
		}
		page.WriteString(line)
		room -= count
	}
	for n := 1; room > 0; n++ {
		write(fmt.Sprintf("* 第%d節 %s\n", n, topics[n%len(topics)]))
		for i := range steps {
			write(fmt.Sprintf("+ 手順%d-%d: %s\n", n, i+1, steps[(n+i)%len(steps)]))
		}
		write("\n")
	}
	page.WriteString(ending)
	return page.String()
}
