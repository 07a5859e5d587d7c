package demo

// The space and its keys.
const (
	URL       = "https://demo.backlog.example"
	SpaceName = "Hoshi Works (demo)"
	TimeZone  = "Asia/Tokyo"

	APIKey          = "demo-member-7Qk2vXr9LmT4sWb8NcY1hJd6" // an ordinary member
	AdminAPIKey     = "demo-admin-3Fp8zKe5RuG7aVn2MxC9tHw4"
	ColleagueAPIKey = "demo-colleague-6Bd1yPs4EjU8qZo3LfA5" // another ordinary member
)

// People.
const (
	MyID          = 410001
	MyName        = "Mika Tanaka"
	AdminID       = 410002
	AdminName     = "Ken Sato"
	ColleagueID   = 410003
	ColleagueName = "Emma Clarke"
	// TwinName belongs to two members of JapaneseProject.
	TwinName = "佐藤 健"
	TeamID   = 45
	// BulkColleagueID is an ordinary member of BulkProject and JapaneseProject.
	BulkColleagueID   = 410006
	BulkColleagueName = "山田 花子"
)

// Projects. The owner of APIKey has joined all but UnjoinedProject.
const (
	AppProject        = "APP" // English, Markdown
	AppProjectID      = 101
	JapaneseProject   = "SHOP" // Japanese, Backlog notation
	JapaneseProjectID = 102
	SecretProject     = "SECRET"
	SecretProjectID   = 103
	ArchivedProject   = "OLD"
	ArchivedProjectID = 104
	UnjoinedProject   = "HR"
	UnjoinedProjectID = 105
	BulkProject       = "BULK" // only with Options.Bulk
	BulkProjectID     = 106
)

// Content of APP.
const (
	// ReviewIssue has ReviewComments comments, the parent APP-1, the children
	// APP-4 to APP-6, the related issues APP-7 and APP-8, and the files below.
	ReviewIssue    = "APP-3"
	ReviewIssueID  = issueIDs + appBlock + 3
	ReviewComments = 16

	ScreenshotFile = "login-error.png"
	ShiftJISFile   = "影響ユーザー.csv"
	UTF16File      = "support-notes.txt"
	WorkbookFile   = "test-matrix.xlsx"
	LogFile        = "auth-server.log" // 2 MB
	BinaryFile     = "session-dump.bin"

	LongThreadIssue    = "APP-9"
	LongThreadComments = 260

	CustomStatus    = "In Review"
	CurrentSprint   = "Sprint 12"
	Repository      = "mobile-app"
	OpenPullRequest = 2 // linked to ReviewIssue, with inline comments and an attachment
	// MergedPullCommentID is on pull request 1, by the owner of APIKey.
	MergedPullCommentID = pullCommentIDs + appBlock + 1

	HomeWikiID    = wikiIDs + appBlock + 1
	ReleaseWikiID = wikiIDs + appBlock + 2 // three versions and an attachment
	EmptyWikiID   = wikiIDs + appBlock + 3 // its content is null

	HandbookDocumentID = "0192f4c1a7d07b3e8c55e1f0a9b3d201" // has children
	DesignDocumentID   = "0192f4c1a7d07b3e8c55e1f0a9b3d202" // has comments, tags and an attachment
)

// Content of SHOP.
const (
	JapaneseIssue  = "SHOP-1"
	RequiredField  = "影響範囲" // a single list: 全顧客, 一部の顧客, 社内のみ
	LongWikiID     = wikiIDs + japaneseBlock + 2
	LongWikiLength = 60_000 // characters
)

// Content of SECRET, for tests of hidden projects. SecretMarker is in every
// name and text there, and nowhere else.
const (
	SecretMarker = "KUROFUNE"

	SecretIssue         = "SECRET-1"
	SecretIssueID       = issueIDs + secretBlock + 1
	SecretCommentID     = commentIDs + secretBlock + 1 // written by the owner of APIKey
	SecretWikiID        = wikiIDs + secretBlock + 1
	SecretDocumentID    = "0192f4c1a7d07b3e8c55e1f0a9b3d2ff"
	SecretRepository    = SecretMarker + "-repo" // has pull request 1
	SecretFile          = SecretMarker + ".txt"  // on the issue, wiki page, document and pull request, and a shared file
	SecretSharedFileID  = sharedFileIDs + secretBlock + 1
	SecretPullCommentID = pullCommentIDs + secretBlock + 1 // written by the owner of APIKey
	SecretWatchingID    = watchingIDs + secretBlock + 1
	SecretVersionID     = versionIDs + secretBlock + 1

	IssueRelatedToSecret      = "APP-10"
	PullRequestLinkedToSecret = 3 // in APP's Repository
)

// Content of BULK.
const (
	// BulkReviewIssue has 16 comments, a parent, 3 children and 2 related issues.
	BulkReviewIssue = "BULK-2"
	BulkMilestone   = "リリース 2.0"
	BulkBugType     = "バグ"
	BulkField       = "発生環境" // a single list: 本番, ステージング, 開発
	BulkMembers     = 8
	BulkMyOpen      = 44 // open issues of the owner of APIKey in each 600
)

// Each kind of object has a range of ids and each project a block in it, which
// keeps the ids above constant as the content grows.
const (
	issueIDs = (iota + 1) * 1_000_000
	commentIDs
	attachmentIDs
	uploadIDs
	wikiIDs
	sharedFileIDs
	watchingIDs
	versionIDs
	settingIDs // statuses, issue types, categories, custom fields and tags
	gitIDs
	pullCommentIDs
	starIDs
	notificationIDs
	activityIDs
	documentIDs
	transactionIDs
	endOfIDs
)

const (
	appBlock = (iota + 1) * 10_000
	japaneseBlock
	secretBlock
	otherBlock
)
