package demo

import "fmt"

// wording is a phrase, and how somebody else would say the same.
type wording [2]string

var (
	bulkScreens = []wording{
		{"注文一覧", "注文リスト"}, {"会員登録", "会員の新規登録"}, {"在庫照会", "在庫の確認"}, {"請求書出力", "請求書の発行"},
		{"商品検索", "商品を探す"}, {"配送状況", "配送の追跡"}, {"売上集計", "売上レポート"}, {"権限設定", "権限の管理"},
		{"クーポン管理", "クーポン設定"}, {"返品受付", "返品の登録"}, {"お知らせ配信", "お知らせの送信"}, {"見積作成", "見積書の入力"},
		{"入金消込", "入金の照合"}, {"発注入力", "発注の登録"}, {"棚卸入力", "棚卸の記録"}, {"勤怠承認", "勤怠の確認"},
		{"経費精算", "経費の申請"}, {"顧客台帳", "顧客の一覧"}, {"契約更新", "契約の延長"}, {"出荷指示", "出荷の依頼"},
		{"価格改定", "価格の変更"}, {"監査ログ", "監査の履歴"}, {"予算管理", "予算の入力"},
	}
	bulkTriggers = []wording{
		{"検索条件を変更する", "条件を変えて検索し直す"}, {"CSVを取り込む", "ＣＳＶをアップロードする"},
		{"続けて保存する", "保存を二回押す"}, {"ページを切り替える", "次のページへ進む"}, {"全角で入力する", "全角文字を入れる"},
		{"月をまたいで指定する", "月末から翌月までを選ぶ"}, {"添付を削除する", "添付ファイルを消す"}, {"並び順を変える", "列で並び替える"},
		{"PDFを印刷する", "PDFに出力する"}, {"行を複製する", "明細の行をコピーする"}, {"一括で更新する", "まとめて更新する"},
		{"前の画面に戻る", "ブラウザで戻る"}, {"下書きを開く", "下書きから再開する"},
	}
	bulkSymptoms = []wording{
		{"件数が合わない", "表示される件数がずれる"}, {"エラーになる", "エラー画面が出る"}, {"表示が崩れる", "レイアウトが崩れる"},
		{"応答が遅くなる", "とても遅くて待たされる"}, {"入力内容が消える", "入力した値がなくなる"}, {"文字化けする", "文字が化けて読めない"},
		{"金額がずれる", "合計金額が違う"}, {"二重に登録される", "同じものが二件登録される"}, {"日付が一日ずれる", "日付が前日になる"},
		{"通知が届かない", "メール通知が来ない"}, {"ログアウトされる", "ログイン画面に戻される"},
	}
	bulkRemarks = []string{
		"ステージング環境で再現しました。データが千件を超えたときだけ発生するようです。",
		"ログを確認したところ、同じ処理が二回呼ばれていました。原因を引き続き調べます。",
		"お客様から同じ内容の問い合わせが届いています。回避策があれば先に案内したいです。",
		"既存のデータには影響がないことを確認済みです。念のため夜間バッチの結果も見ておきます。",
		"仕様書の記載が古いままなので、修正とあわせて更新をお願いします。",
		"修正の方針は定例で合意しました。単体テストを追加してからレビューを依頼します。",
		"ほかの画面でも同じ部品を使っているため、横展開の確認が必要です。",
	}
	bulkQuestions = []string{
		"この対応方針で進めてよいでしょうか。", "再現したときのデータを共有してもらえますか。",
		"今週中にレビューをお願いできますか。", "お客様への回答はいつ頃になりそうですか。",
	}
	bulkAnswers    = []string{"確認しました。その内容で問題ありません。", "遅くなりました。先ほど対応しました。", "明日の午前中までにお返しします。"}
	bulkExcuses    = []string{"障害対応を優先するため、期限を延ばします。", "仕様の回答待ちのため、期限を見直しました。", ""}
	bulkFixes      = []string{"修正をステージングに反映しました。確認をお願いします。", "原因は境界値の判定漏れでした。テストを追加しています。", ""}
	bulkReopenings = []string{"本番で再発したため、差し戻します。", "別の条件ではまだ直っていませんでした。"}
)

// report is what a generated issue is about.
type report struct{ screen, trigger, symptom wording }

// reportNumbered gives each number a report of its own, until all 3,289 are used:
// the three lists have lengths with no common factor.
func reportNumbered(n int) report {
	return report{bulkScreens[n%len(bulkScreens)], bulkTriggers[n%len(bulkTriggers)], bulkSymptoms[n%len(bulkSymptoms)]}
}

func (r report) text(remark string) (summary, description string) {
	screen, trigger := r.screen[0], r.trigger[0]
	summary = screen + "画面で" + trigger + "と" + r.symptom[0]
	description = lines(
		"## 概要", summary+"。", "",
		"## 再現手順", "1. 担当者の権限でログインする", "2. "+screen+"画面を開く", "3. "+trigger, "",
		"## 補足", remark)
	return summary, description
}

// reworded is the same report from somebody who has not seen the first.
func (r report) reworded() (summary, description string) {
	summary = fmt.Sprintf("%sで%sと%s", r.screen[1], r.trigger[1], r.symptom[1])
	description = fmt.Sprintf("お客様からの連絡です。%sのページで%sと、%sとのことです。", r.screen[0], r.trigger[1], r.symptom[1])
	return summary, description
}
