# The text of the board and of a review's page, in Japanese. A language model has written it.

## Joining text

sentences = { $first }{ $second }
clauses-colon = { $first }：{ $second }
clauses-semicolon = { $first }。{ $second }
quoted = 「{ $text }」

## The sides and the result

black = 黒
white = 白
to-move = { $side }の番です。
must-pass = { $side }は打てる場所がないのでパスです。
had-to-pass =
    { $turns ->
        [1] { $side }は打てる場所がなく、パスしました。
       *[other] { $side }は打てる場所がなく、{ $turns }回パスしました。
    }
won-on-discs = { $own }対{ $other }、{ $margin }石差で{ $side }の勝ちです。
drawn-on-discs = { $own }対{ $other }で引き分けです。
won-on-time = 時間切れで{ $side }の勝ちです。
won-by-resignation = 投了により{ $side }の勝ちです。
won-by-agreement = 合意により{ $side }の勝ちです。
won-by-forfeit = { $side }の不戦勝です。
disc-counts = 黒{ $black }、白{ $white }
spoken-last-move = 直前の手は{ $square }。
spoken-counts = 黒{ $black }石、白{ $white }石。
pass = パス
pass-button = パス
tally-empties = 空き +{ $count }

## The board's squares, for screen readers

board = 盤面
square-black = 黒石
square-white = 白石
square-empty = 空き
square-legal = 打てる場所
square-last = 直前の手
square-good = より良い手
square-bad = 悪手
value-estimate = 評価値
value-book = 定石
value-firm = 確認済み
value-drawn = 引き分け進行
legend-drawn = = 引き分け
value-proof = 完全読み
value-share = 割合

## Why a tap plays no move

illegal-taken = { $square }にはもう石があります。
illegal-flips-nothing = { $square }では1石も返せません。相手の石を自分の石ではさめる場所に打ちます。
illegal-game-over = 対局は終わっています。
illegal-not-your-turn = Outflankの番です。少しお待ちください。
illegal-press-start = 「開始」を押すと新しい対局が始まります。

## The header, the tabs and the steps

turn-board = 盤を回転
mirror-board = 盤を反転
sound = 効果音
light-or-dark = ライト／ダーク
export = 書き出し
keys = キー操作
more = その他
tabs = メニュー
tab-play = 対局
tab-analyse = 解析
tab-review = 検討
tab-explore = 棋譜検索
tab-practise = 練習
tab-coach = コーチ
tab-games = 棋譜
steps = 手順をたどる
step-first = 最初へ
step-back = 1手戻る
step-forward = 1手進む
step-last = 最後へ
cancel = キャンセル
close = 閉じる
done = 完了
undo = 元に戻す
redo = やり直す
restore = 復元

## Language and style

appearance = 言語とデザイン
language = 言語 (Language)
language-of-browser = ブラウザに合わせる
board-style = 盤と石
style-felt = フェルト
style-wood = 木目
style-slate = 石板
style-contrast = 高コントラスト

## Trouble

engine-is-away = エンジンに接続できません。
engine-has-gone = エンジンとの接続が切れました。「outflank gui」をもう一度起動すると、続きから再開します。
engine-loading = エンジンを読み込んでいます…
engine-failed = このブラウザではエンジンを実行できません：{ $cause }
network-loading = 簡易版の評価関数を使用中。完全版を読み込み中：{ $percent }%
network-small = 完全版をダウンロードするまで、簡易版の評価関数を使います。
not-saved = 棋譜は保存されていません：{ $cause }
still-not-saved = まだ保存できていない棋譜があります：{ $cause }
not-done = 実行できません：{ $cause }。
is-discarded = この棋譜はごみ箱にあります。

## Play

new-game = 新しい対局
you-play = あなたの石
another-person = 2人で対局
level = レベル
level-random = { $level }：ランダム
level-beginner = { $level }：入門
level-casual = { $level }：初級
level-club = { $level }：中級
level-expert = { $level }：上級
level-full = { $level }：最強
human-newcomer = 人間風{ $discs }：大会初心者
human-improver = 人間風{ $discs }：初級
human-club = 人間風{ $discs }：中級
human-strong = 人間風{ $discs }：上級
human-master = 人間風{ $discs }：トップ級
human-other = 人間風{ $discs }
opens-like = 序盤をまねる対局者
opens-like-nobody = なし
clock = 持ち時間
clock-none = なし
clock-other = その他…
clock-minutes = { $minutes }分
clock-with-increment = { $minutes }分＋1手{ $seconds }秒
minutes-each = 持ち時間（分）
seconds-added = 1手ごとの加算（秒）
start-from = 開始局面
start-standard = 初期配置
start-random = XOT：互角の序盤
start-listed = XOT：自分のリスト
xot-count = 序盤{ $count }種類
xot-no-list = 先に序盤のファイルを選んでください。
xot-no-opening = ファイルの{ $number }局目は、初期配置からの序盤ではありません。
start-here = 今の局面
match = 対局数
match-games = { $games }局
empty-squares = 空きマス
scoring-japanese = 勝者に加える
scoring-european = 半分ずつ
start = 開始
go-on = 再開
play-here = このタブで続ける
back-to-game = 対局に戻る
to-unfinished-game = 途中の対局に戻る
take-back = 待った
hints = ヒント
hints-legend = 数字はその手を打ったときの最終的な石差で、金色が最善手です。
resign = 投了
resign-question = 投了しますか？
resign-warning = 64石差の負けになり、取り消せません。
resign-no = 続ける
resign-yes = 投了する
next-game = 次の対局
your-move = あなたの番です。
thinking = Outflankが考えています…
paused = 対局は中断しています。
in-another-tab = この対局は別のタブで進行中です。
not-current = 現在の局面ではありません。
you-win = あなたの勝ちです。
player-wins = { $name }の勝ちです。
outflank-wins = Outflankの勝ちです。
a-draw = 引き分けです。
match-won = { $own }対{ $other }、石差{ $discs }で{ $name }がマッチに勝ちました。
match-drawn = { $own }対{ $other }、石差もなく、マッチは引き分けです。
match-led = 第{ $game }局（全{ $games }局）：{ $own }対{ $other }、石差{ $discs }で{ $name }がリード。
match-level = 第{ $game }局（全{ $games }局）：{ $own }対{ $other }の五分です。

## How to play

how-to-play = 遊び方
new-to-othello = オセロは初めてですか？
no-thanks = 表示しない
lesson-heading = { $number }/{ $count }　{ $title }
lesson-back = 前へ
lesson-finish = 対局する
lesson-is-done = このステップは終わりです。次へ進みましょう。
lesson-other-move = そこにも打てますが、金色の輪のマスに打ってみましょう。
flank-title = はさんで返す
flank-task = あなたは黒で、先手です。点のあるマスに打って、白石を黒石ではさみましょう。
flank-done = はさんだ石が黒になりました。必ず1石以上返せる場所に、黒と白が交互に打ちます。
directions-title = 8つの方向
directions-task = 縦・横・斜めのどの方向でも、同時にはさめます。金色の輪のマスに打ちましょう。
directions-done = 8方向すべてが返りました。何石でも返せますが、すき間なく並び、先に自分の石があることが条件です。
passing-title = パス
passing-task = 返せる石がないときはパスになります。金色の輪のマスに打って、白の打てる場所をなくしましょう。
passing-again = 白がパスしたので、続けてあなたの番です。金色の輪のマスに打ちましょう。
passing-done = 今度は白に打てる場所があるので、白は必ず打ちます。打てるのにパスすることはできません。
ending-title = 終局
ending-task = どちらも打てなくなると、空きマスが残っていても終局です。最後の1手を打ちましょう。
ending-done = どちらも打てないので石を数えます。石の多いあなたの勝ちです。
scoring-title = 2通りの数え方
scoring-japanese-text = 日本式では空きマスを勝者に加えるので、{ $margin }石差の勝ちです。もう一方も試してみましょう。
scoring-european-text = ヨーロッパ式では半分ずつ分けるので、{ $margin }石差です。どちらでも勝敗は変わりません。
corner-title = 隅
corner-task = 隅の石は、はさまれることがありません。隅を取りましょう。
corner-done = 隅の石も、隅から辺に続く自分の石も、もう返されません。これを確定石といいます。
danger-title = 隅のとなり
danger-task = 空いている隅の斜めとなりは危険です。金色の輪のマスに打って、理由を確かめましょう。
danger-done = その石をはさんで、白に隅を取られました。空いている隅のとなりには、なるべく打たないようにしましょう。

## Analyse

engine-switch = エンジン
engine-off = エンジンは停止中
game-is-over = 終局
is-ahead = { $side }が優勢
is-level = 互角
effort-proven = 完全読み
effort-book = 定石データ
effort-depth = { $depth }手読み
effort-selective = 終局まで（{ $confidence }%）
effort-nodes = { $effort }、{ $nodes }局面
new-board = 新しい盤
set-up = 盤面編集
set-up-heading = 盤面を編集
set-up-help = マスを押すと石を置き、もう一度押すと取り除きます。
put-down = 置く石
black-then-white = 黒→白の順
side-to-move = 手番
analyse-it = 解析する
clear = すべて消す

## The moves and their notes

moves = 手順
no-moves-yet = ここに手順が表示されます。
comment = コメント
comment-label = この手へのコメント
mark-label = この手に記号を付ける
mark-good = 好手
mark-mistake = 悪手
mark-brilliant = 妙手
mark-blunder = 大悪手
mark-interesting = 面白い手
mark-dubious = 疑問手
promote = 本譜へ
promote-help = この変化をほかの変化より上にする
delete = 削除
delete-help = この手から先を削除する
deleted = { $move }から先を削除しました。「元に戻す」で戻せます。

## Review

nothing-to-review = 検討する棋譜がまだありません。対局するか、棋譜を貼り付けるか、ファイルをドロップしてください。
reviewing = 棋譜を解析しています…
reviewing-moves = 解析中：{ $count }手中{ $done }手…
decided-by = { $side }の { $move } が勝敗を分けました。
slid-away = 決定的な一手はなく、小さな損が積み重なりました。
nothing-decided = 形勢が入れ替わった手はありません。
verdict-pass = { $side }はパスしました。
verdict-exact = { $side }の { $move } は完全読みで{ $score }です。
verdict-book = { $side }の { $move } は定石データで{ $score }です。
verdict-estimate = { $side }の { $move } は評価値{ $score }です。
verdict-best = 最善手です。
verdict-loss = { $best }と比べて{ $loss }石損です。
warning-played = ここで{ $side }は { $move }（{ $score }）と打ちました。
warning-best = 最善進行は{ $score }：{ $line }
warning-book = 定石の進行は{ $score }：{ $line }
a-variation = 変化手順です。
variation-value = この変化は{ $side }から見て{ $score }です。続き：{ $line }
graph = 形勢グラフ（石差）
graph-ahead = { $side }優勢
losses = 石損
losses-total = 合計
losses-endgame = 終盤

## The page of a review

page-game = 棋譜
page-no-game = 読み込める棋譜がありません
page-unfinished = 未了
page-drawn = 引き分け
page-won = { $side }の{ $margin }石差勝ち
page-start = 開始局面です。
page-deciding = { $warning }。この手が勝敗を分けました。
page-counts = 黒{ $black }石、白{ $white }石。
page-costliest = 損の大きかった手
page-no-mistakes = 4石以上損した手はありません。
page-better = より良い手：{ $move }
page-decided = 勝敗を分けた手
page-footer = 悪手の直前の局面では、赤い輪が実戦の手、金色の輪がより良い手です。矢印キー、または盤やグラフのクリックで手順をたどれます。解析：Outflank

## Explore

player = 対局者
anyone = 指定なし
colour = 手番
either = 両方
years = 年
looking = 検索中…
games = { $count }局
explored = { $games }あります。
explored-player = { $name }の棋譜は{ $games }です。
explored-results = { $name }の棋譜は{ $games }で、{ $wins }勝{ $losses }敗{ $draws }分です。
unreadable-records = { $count }件の棋譜は読み込めませんでした。
results = { $name }の{ $wins }勝{ $losses }敗{ $draws }分
results-margin = { $results }、平均石差{ $margin }
book-moves = 定石データにある手です。
book-ends = この局面は定石データにありません。
archive-advice = 実戦の手を調べるには、WTHORのzipファイルなどの棋譜集をここにドロップしてください。
open-archive = 棋譜集を開く…
games-range = { $count }局中 { $first }〜{ $last }局目
newer = 新しい棋譜
older = 古い棋譜
to-repertoire = この進行をレパートリーに追加：

## Practise

mistakes-heading = この対局の悪手
mistakes-none-yet = 対局するか棋譜を開くと、ここで悪手を復習できます。
mistakes-ready = 正解が見つかるまで、各局面を打ち直しましょう。
mistakes-of = { $name }：悪手{ $count }回
mistake-task = { $number }/{ $count }　実戦で{ $side }は { $move } と打ちました。最善手を探しましょう。
mistake-right = 正解です。{ $move }は{ $score }です。
mistake-last = これが最後の問題でした。
mistake-answer = { $move }で{ $score }：{ $line }
mistake-wrong = { $move }は{ $loss }石損です。もう一度どうぞ。
next = 次へ
skip = 飛ばす
show-me = 答えを見る
try-again = もう一度
stop = やめる
endgame-heading = 詰めオセロ（相手は最善で応じます）
endgame-set = 出題
endgame-looking = 問題を探しています…
endgame-task = { $side }番です。{ $margin }石差で勝ちましょう。
endgame-still = { $side }はまだ{ $margin }石差で勝てます。
endgame-draw-left = 勝ちはなくなりました。最善でも引き分けです。
endgame-loss-left = 勝ちはなくなりました。最善でも{ $margin }石差の負けです。
endgame-perfect = 完璧です。{ $margin }石差で勝ちました。
endgame-won = { $margin }石差の勝ちです。最善なら{ $promised }石差で勝てました。
endgame-drawn = 引き分けです。最善なら{ $promised }石差で勝てました。
endgame-lost = { $margin }石差の負けです。最善なら{ $promised }石差で勝てました。
move-perfect = { $move }は最善手です。
move-loses-win = { $move }で勝ちを逃しました。
move-gives-up = { $move }は{ $count }石損です。
move-wins = { $move }なら{ $margin }石差の勝ち：{ $line }
retry-from-there = その手からやり直す
take-it-back = 打ち直す
start-again = 最初から
another = 別の問題

## Coach

coach-training = 復習
coach-season = 成績
coach-repertoire = レパートリー
due-reminder = 復習が{ $count }問あります。
due-empty = 復習するものはまだありません。レパートリーを作るか、成績から問題を追加しましょう。
due-now = 今の復習：{ $moves }、{ $puzzles }。
due-moves = レパートリー{ $count }手
due-puzzles = 問題{ $count }問
due-nothing = 今は復習するものがありません。
due-next = 次の復習は{ $time }です。
due-left = 残り{ $count }問
train = 復習する
train-ahead = 先に練習する
line-task = { $side }の番です。レパートリーの手は？
line-wrong = { $move }はレパートリーにありません。もう一度どうぞ。
puzzle-task = { $side }の番です。実戦は{ $move }でした。最善手を探しましょう。
puzzle-wrong = { $move }は最善手ではありません。もう一度どうぞ。
puzzle-line = 最善進行：{ $line }
answer-right = { $move }、正解です。
answer-shown = { $moves }に打ちます。
exercise-waiting = 進行は続きます…
exercise-back = 問題に戻る
exercise-over = この問題は終わりです。
exercise-next = 次の問題
export-progress = 学習記録を保存
import-progress = 学習記録を読み込む…
progress-imported = 学習記録を追加しました。
season-source = 棋譜
season-saved = 保存済み
season-archive = 棋譜集
season-show = 表示
season-name-player = 棋譜集の対局者を入力してください。
season-reviewing = { $name }の棋譜を解析中：{ $count }局中{ $done }局…
season-loss = 1局あたり{ $loss }石損です。
phase-opening = 序盤
phase-midgame = 中盤
phase-endgame = 終盤
season-recurring = 繰り返している悪手
season-thrown = 勝ちを逃した終盤
season-periods = 石損の推移
season-openings = 定石別
season-games = 対局別
season-none = ありません。
recurring-move = { $move }（{ $best }のほうが良い）
thrown-move = { $move }（{ $best }なら{ $margin }石勝ち）
add-puzzles = 悪手{ $count }個を問題にする
add-line = この進行を追加
lines-added = { $side }のレパートリーに{ $count }手追加しました。
lines-removed = { $count }手削除しました。
remove-move = { $move }以降を削除
repertoire-empty = 盤上で進行を並べて追加するか、変化つきのファイルを読み込みましょう。
repertoire-size = このレパートリーは{ $count }手です。
gaps = 準備のない、よくある応手
unsound = エンジンが損とみる手
unsound-checking = 確認しています…
departures = 実戦で外れたところ
departures-need-games = 「成績」で棋譜を選んでください。
departure-own = { $expected }ではなく{ $move }と打ちました
departure-other = 相手が{ $move }と打ちました
import-lines = 読み込む…
export-lines = { $format }で書き出す

## Games

paste-label = 棋譜または局面（形式は自動判別）
paste-help = 棋譜や局面を貼り付けるか、ファイルをドロップしてください
open = 開く
choose-file = ファイルを選ぶ
file = ファイル
name-game = 対局情報
this-game = この対局
event = 大会
date = 日付
meaning-side = 手番（局面に指定がないとき）
meaning-numbers = 数字の列の意味
meaning-ask = 未選択
meaning-indices = マス番号（0〜63）
gpt-tokens = Othello-GPTのトークン
search-label = 棋譜を検索
search-help = 対局者、大会、日付、手順で検索
move-count = { $count }手
black-margin = 黒から見た石差
show-more = さらに表示（残り{ $count }件）
games-in = { $name }：{ $games }
games-in-with-faults = { $name }：{ $games }（{ $count }件は読み込めません）
saved-games = 保存した棋譜 { $count }件
saved-of-latest = { $games }（最新{ $count }件のうち）
saved-in = 変更はすべて自動で保存されます。保存先：{ $folder }
saved-in-browser = 変更はすべてこのブラウザに自動で保存されます。
backup = すべての棋譜をファイルに保存
recovered-added = { $count }件の棋譜を追加しました。
recovered-known = { $count }件は保存済みでした。
discard = ごみ箱へ
discard-game = { $game }をごみ箱へ
restore-game = { $game }を復元
unreadable-game = この棋譜
discarded = 棋譜をごみ箱に移しました。
discarded-games = ごみ箱の棋譜 { $count }件
source-input = 起動時の入力
source-text = 貼り付けたテキスト
source-files = { $count }個のファイル
fault-in = { $name }：{ $cause }
ambiguous = 意味を特定できません。どう読むかを選んでください。
file-unreadable = { $name }を読み込めません。
file-too-large = 上限は11 MBです。{ $name }はコマンドラインで指定してください。
file-too-large-here = { $name }は上限の11 MBを超えています。

## Export

format = 形式
format-transcript = 手順のみ（f5d6…）
format-position = この局面（盤面文字列）
format-indices = マス番号
with-review = 検討結果（記号、評価値、最善進行）を含める
exported = その形式の棋譜
download = ダウンロード
copy = コピー
copied = コピーしました。
copy-link = リンクをコピー
picture = 盤面の画像
picture-failed = このブラウザでは画像を作れません。
review-page = 検討ページ
export-note = 注意：{ $warning }。
export-away = エンジンに接続できないため、書き出せるのは画像だけです。

## Keys

key-square = そのマスに打つ
key-variations = この手のほかの変化
key-ends = 最初の局面、手順の最後
key-best = 解析中に最善手を打つ
key-play = 対局中の待ったとヒント
key-undo = 編集を元に戻す（Shiftでやり直す）
key-orient = 盤の回転と反転
key-cursor = 盤に移動（矢印でカーソルを動かし、Enterで打つ）
key-paste = クリップボードの内容を開く

## What a saved game calls its players and its event, unless the user has named them

stored-you = あなた
stored-player = 対局者{ $number }
stored-level = Outflank レベル{ $level }
stored-human = Outflank 人間風{ $discs }
stored-match = 第{ $game }局（全{ $games }局）
stored-endgame = 詰めオセロ（{ $empties }マス空き）

## Openings

opening-perpendicular = 縦取り
opening-tiger = 虎定石
opening-aubrey = イエス流
opening-rose-bill = ローズビル
opening-tamenori = 金魚定石
opening-brightwell = ブライトウェル
opening-leaders-tiger = リーダーズタイガー
opening-stephenson = Stephenson
opening-kung = カン
opening-compoth = コンポス
opening-lightning-bolt = ライトニングボルト
opening-no-kung = ノーカン
opening-cat = 猫定石
opening-italian = 羊定石
opening-no-cat = NoCat
opening-swallow = 燕定石
opening-horse = 馬定石
opening-rabbit = 兎定石
opening-ralle = Ralle定石
opening-rose = ローズ
opening-greenberg = 手塚システム
opening-flat-rose = フラットローズ
opening-bhagat = Bhagat
opening-inoue = 井上流
opening-shaman = シャーマン定石
opening-mimura = 三村流
opening-parallel = 並び取り
opening-mouse = 鼠定石
opening-diagonal = 斜め取り
opening-buffalo = バッファロー定石
opening-hokuriku-buffalo = 北陸バッファロー
opening-cow = 牛定石
opening-tanida = Tanida
opening-sailboat = ヨット定石
opening-aircraft = 飛行機定石
opening-bat = こうもり定石
opening-chimney = 白大量取り
opening-rocket = ロケット定石
opening-raccoon-dog = 狸定石
opening-heath = 飛び出し牛
opening-heath-chimney = 白裏大量
opening-iwasaki = 岩崎流
opening-heath-bat = 裏こうもり
opening-snake = 蛇定石
opening-x-square = 暴走牛

## The clauses of the engine's messages: places and moves

said-line = { $number }行目
said-line-game = { $line }行目、第{ $number }局
said-game = 第{ $number }局
said-move = { $number }手目
said-move-square = { $number }手目（{ $move }）
said-board = 盤面
said-black = 黒
said-white = 白
said-taken = { $square }にはもう石があります
said-flips-nothing = { $square }では1石も返せません
said-needless-pass = 打てる場所があるときはパスできません
said-game-over = 対局は終わっています
said-turn = { $side }の番です
said-must-pass = { $side }は打てる場所がないのでパスです
said-not-a-move = { $text }はa1〜h8のマスでもパスでもありません
said-not-a-square = { $text }はマスではありません
said-was-played = { $move }は実戦の手なので削除できません
said-has-notes = { $move }から先にコメントや記号が付いたため、そのまま残します
said-moved-on = 対局が先に進んでいます
said-no-take-back = 戻せる手がありません
said-not-played = この棋譜は対局中ではありません

## The clauses of the engine's messages: saved games and the archive

said-no-saved-game = { $name }という棋譜は保存されていません
said-no-discarded-game = { $name }という棋譜はごみ箱にありません
said-not-saved-game = 保存された棋譜ではありません
said-newer-version = 棋譜の形式はバージョン{ $version }ですが、読めるのは{ $latest }までです
said-years = 年は 2015-2025、2015-、2020 のように、古いほうを先に書いてください
said-no-player = { $name }という対局者は棋譜集にいません
said-nearest = 近い名前
said-several-players = { $name }の候補
said-more-players = ほか{ $count }人
said-no-named-games = 対局者名のある終局済みの棋譜がありません
said-no-games-then = その年にはこの対局者の棋譜がありません
said-season-size = 集計できるのは{ $count }局までです
said-choose-years = 年を指定してください
said-repertoire-start = レパートリーの進行は初期配置から始めてください
said-repertoire-size = レパートリーは{ $count }手までです
said-not-progress = 学習記録のファイルではありません

## The clauses of the engine's messages: reading

said-no-game = 棋譜も局面も見つかりません
said-not-a-game = { $text }は棋譜でも局面でもありません
said-not-any-format = { $text }はOutflankが読める形式の棋譜でも局面でもありません
said-plain-text = ふつうの文章のようです
said-table = 手順や盤面の列がない表のようです
said-prose = 文章かプログラムのようで、読める棋譜がありません
said-binary = バイナリデータのようで、テキストでもWTHORの棋譜でもありません
said-file-type = { $type }形式（{ $media }）のファイルのようです
said-file-not-games = { $type }形式（{ $media }）のファイルのようで、棋譜ではありません
said-unpack = 先に展開してください
said-office = Office文書のようです
said-save-as-text = CSVかテキストとして保存してください
said-zip-damaged = zipファイルが壊れています
said-given-up = 読めない棋譜が{ $count }件続いたため、中止しました
said-none-readable = { $count }件の棋譜はどれも読めません
said-rest-of-line = この行の残りは読みません
said-rest-of-file = ファイルの残りは読みません
said-too-many = 上限（{ $games }局または{ $size } MB）を超えています
said-use-archive = 棋譜集として開いてください
said-request-limit = 上限の16 MBを超えています。
said-several-records = 1行に複数の棋譜があります
said-63-squares = 手番の前にマスが63個しかありません
said-few-squares = 64マスと手番が必要ですが、{ $count }文字しかありません
said-bad-symbol = { $number }番目のマス { $symbol } はX、O、-のどれでもありません
said-many-squares = 盤面が64マスを超えています
said-only-8x8 = 対応しているのは8×8のオセロだけです
said-not-8x8 = 盤が8×8ではありません
said-board-size = { $width }×{ $height }の盤には対応していません（8×8のみ）
said-after-side = 手番の後に余分な{ $text }があります
said-diagram-rows = 盤面図が{ $count }行しかありません
said-diagram-row = 盤面図の{ $number }行目{ $text }が8マスではありません
said-diagram-numbers = 盤面図の行番号が1〜8になっていません
said-chess-game = これはチェスの棋譜で、オセロではありません
said-chess-position = これはチェスの局面で、オセロではありません
said-go = これは囲碁（GM[1]）の棋譜で、オセロ（GM[2]）ではありません
said-other-game = { $name }はオセロではありません
said-anti = 石の少ないほうが勝つルールには対応していません
said-variant = 変則ルール{ $name }には対応していません
said-game-cut = 棋譜が途中で切れています
said-file-cut = ファイルが途中で切れています
said-no-parenthesis = 閉じかっこがありません
said-never-closed = コメントか変化が閉じられていません
said-not-a-tag = { $text }は [Black "name"] のようなタグではありません
said-no-moves = { $text }に手順がありません
said-not-json = JSONの棋譜として読めません
said-lacks = { $field }がありません
said-wthor-header = WTHORのヘッダーが途中で切れています
said-wthor-missing = WTHORのヘッダーより{ $count }局足りません
said-wthor-names = これはWTHORの名前のファイルです
said-wthor-give = 一緒にある.wtbファイルを指定してください
said-wthor-puzzles = これはWTHORの問題集（.pzz）で、棋譜ではありません

## The clauses of the engine's messages: writing

said-no-set-up = { $format }には編集した局面から始まる棋譜を保存できません
said-wthor-own-files = WTHORでは名前は別のファイルに保存されます
said-cannot-hold = この形式では次の情報が失われます：{ $loss }
said-lost-names = 名前と日付
said-lost-results = 石数以外による勝敗
said-lost-forfeits = 不戦勝（投了として保存されます）
said-lost-moves = 手順（最後の局面だけが残ります）
said-lost-empty-games = 手順のない棋譜
said-lost-answers = 問題の解答
said-lost-brackets = 名前やタグの中の角かっこ
said-lost-date = 年月日以外の日付の情報
said-lost-dates = 年以外の日付
said-lost-letters = 長い名前と、Latin-1にない文字
said-lost-ratings = レーティング
said-lost-clocks = 持ち時間
said-lost-theory = 理論スコア
said-lost-tags = 一部のタグ
said-lost-comments = コメント
said-lost-variations = 変化
said-lost-glyphs = 一部の記号
said-lost-times = 各手の消費時間
said-lost-values = 評価値
said-lost-exact = 完全読みかどうかの区別
said-lost-variety = 変化を付けるために打った手の区別
said-lost-markup = SGFのマーク
