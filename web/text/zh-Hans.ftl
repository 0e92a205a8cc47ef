# The text of the board and of a review's page, in Simplified Chinese. A language model has
# written it.

## Joining text

sentences = { $first }{ $second }
clauses-colon = { $first }：{ $second }
clauses-semicolon = { $first }；{ $second }
quoted = “{ $text }”

## The sides and the result

black = 黑方
white = 白方
to-move = 轮到{ $side }。
must-pass = { $side }无棋可下，必须跳过。
had-to-pass =
    { $turns ->
        [1] { $side }无棋可下，已跳过。
       *[other] { $side }无棋可下，已跳过 { $turns } 次。
    }
won-on-discs = { $side }以 { $own }:{ $other } 获胜，胜 { $margin } 子。
drawn-on-discs = { $own }:{ $other }，和棋。
won-on-time = 对方超时，{ $side }获胜。
won-by-resignation = 对方认输，{ $side }获胜。
won-by-agreement = 经双方同意，{ $side }获胜。
won-by-forfeit = 对方弃权，{ $side }获胜。
disc-counts = 黑 { $black }，白 { $white }
spoken-last-move = 上一手 { $square }。
spoken-counts = 黑 { $black } 子，白 { $white } 子。
pass = 跳过
pass-button = 跳过
tally-empties = 空格 +{ $count }

## The board's squares, for screen readers

board = 棋盘
square-black = 黑子
square-white = 白子
square-empty = 空格
square-legal = 可落子
square-last = 上一手
square-good = 更好的一手
square-bad = 失误
value-estimate = 估值
value-book = 开局库
value-firm = 已验证
value-drawn = 和棋路线
legend-drawn = = 和棋
value-proof = 精确值
value-share = 占比

## Why a tap plays no move

illegal-taken = { $square } 已经有棋子了。
illegal-flips-nothing = 下在 { $square } 翻不了子。落子必须和己方棋子一起夹住对方的棋子。
illegal-game-over = 对局已经结束。
illegal-not-your-turn = 请稍候，现在轮到 Outflank。
illegal-press-start = 请按“开始”来开始新对局。

## The header, the tabs and the steps

turn-board = 旋转棋盘
mirror-board = 镜像棋盘
sound = 音效
light-or-dark = 浅色或深色
export = 导出
keys = 快捷键
more = 更多
tabs = 功能
tab-play = 对弈
tab-analyse = 分析
tab-review = 复盘
tab-explore = 棋谱库
tab-practise = 练习
tab-coach = 教练
tab-games = 棋谱
steps = 逐手查看
step-first = 回到开头
step-back = 上一手
step-forward = 下一手
step-last = 跳到最后
cancel = 取消
close = 关闭
done = 完成
undo = 撤销
redo = 重做
restore = 恢复

## Language and style

appearance = 语言与外观
language = 语言 (Language)
language-of-browser = 跟随浏览器
board-style = 棋盘与棋子
style-felt = 绒面
style-wood = 木纹
style-slate = 石板
style-contrast = 高对比度

## Trouble

engine-is-away = 无法连接引擎。
engine-has-gone = 与引擎的连接已断开。重新运行“outflank gui”即可继续。
engine-loading = 正在加载引擎…
engine-failed = 引擎无法在此浏览器中运行：{ $cause }
network-loading = 估值来自小型网络，完整网络加载中：{ $percent }%
network-small = 完整网络下载完成之前，估值来自小型网络。
not-saved = 棋谱尚未保存：{ $cause }
still-not-saved = 仍有棋谱未能保存：{ $cause }
not-done = 无法执行：{ $cause }。
is-discarded = 这份棋谱已移入回收站。

## Play

new-game = 新对局
you-play = 你执
another-person = 双人对弈
level = 难度
level-random = { $level }：随机落子
level-beginner = { $level }：入门
level-casual = { $level }：休闲
level-club = { $level }：棋友
level-expert = { $level }：高手
level-full = { $level }：最强
human-newcomer = 拟人 { $discs }：比赛新手
human-improver = 拟人 { $discs }：初级
human-club = 拟人 { $discs }：棋友
human-strong = 拟人 { $discs }：高手
human-master = 拟人 { $discs }：大师
human-other = 拟人 { $discs }
opens-like = 模仿谁的开局
opens-like-nobody = 不模仿
clock = 用时
clock-none = 不限时
clock-other = 自定义…
clock-minutes = { $minutes } 分钟
clock-with-increment = { $minutes } 分钟，每手加 { $seconds } 秒
minutes-each = 每方分钟数
seconds-added = 每手加秒
start-from = 起始局面
start-standard = 初始局面
start-random = XOT：均势开局
start-listed = XOT：我的列表
xot-count = { $count } 个开局
xot-no-list = 请先选择开局列表文件。
xot-no-opening = 文件中的第 { $number } 局不是从初始局面开始的开局。
start-here = 当前局面
match = 局数
match-games = { $games } 局
empty-squares = 空格
scoring-japanese = 归胜方
scoring-european = 双方平分
start = 开始
go-on = 继续
play-here = 在此继续
back-to-game = 回到对局
to-unfinished-game = 回到未下完的对局
take-back = 悔棋
hints = 提示
hints-legend = 数字是下这一手最终的子数差，金色为最佳着法。
resign = 认输
resign-question = 确定认输吗？
resign-warning = 将记为负 64 子，且无法撤回。
resign-no = 继续下
resign-yes = 确定认输
next-game = 下一局
your-move = 轮到你了。
thinking = Outflank 正在思考…
paused = 对局已暂停。
in-another-tab = 这盘棋正在另一个标签页中进行。
not-current = 这不是当前局面。
you-win = 你赢了。
player-wins = { $name }获胜。
outflank-wins = Outflank 获胜。
a-draw = 和棋。
match-won = { $name }以 { $own }:{ $other } 赢得比赛，子数差 { $discs }。
match-drawn = { $own }:{ $other }，子数也相同，比赛战平。
match-led = 第 { $game } 局（共 { $games } 局）：{ $name }以 { $own }:{ $other } 领先，子数差 { $discs }。
match-level = 第 { $game } 局（共 { $games } 局）：{ $own }:{ $other } 战平。

## How to play

how-to-play = 玩法入门
new-to-othello = 第一次下黑白棋？
no-thanks = 不用了
lesson-heading = { $number }/{ $count }　{ $title }
lesson-back = 上一步
lesson-finish = 开始对弈
lesson-is-done = 这一步已完成，请继续下一步。
lesson-other-move = 那里也可以下，不过请先试试金色圆圈的位置。
flank-title = 夹住翻转
flank-task = 你执黑先行。请下在有圆点的格子上，用两枚黑子夹住白子。
flank-done = 被夹住的白子翻成了黑子。双方轮流落子，每一手至少要翻转一枚棋子。
directions-title = 八个方向
directions-task = 横、竖、斜各个方向可以同时夹子。请下在金色圆圈处。
directions-done = 八个方向的白子全部翻转了。一次可以夹住任意多枚，但中间不能有空格，尽头必须是己方棋子。
passing-title = 无棋可下
passing-task = 没有棋子可翻的一方必须跳过。请下在金色圆圈处，让白方无棋可下。
passing-again = 白方只能跳过，所以又轮到你了。请下在金色圆圈处。
passing-done = 现在白方有棋可下，就必须下。有棋可下时不能跳过。
ending-title = 终局
ending-task = 双方都无棋可下时对局结束，即使还有空格。请下最后一手。
ending-done = 双方都无棋可下，开始数子。你的棋子更多，你赢了。
scoring-title = 两种计分方法
scoring-japanese-text = 日本式计分把空格算给胜方，这里胜 { $margin } 子。试试另一种。
scoring-european-text = 欧洲式计分由双方平分空格，所以胜 { $margin } 子。两种方法的胜负相同。
corner-title = 角
corner-task = 角上的棋子永远不会被夹住。请占角。
corner-done = 角上的棋子，以及沿边与它相连的己方棋子，都不会再被翻转。这叫稳定子。
danger-title = 角的旁边
danger-task = 空角斜对面的格子（星位）很危险。请下在金色圆圈处，看看为什么。
danger-done = 白方夹住你刚下的棋子，占到了角。所以，尽量不要下在空角的旁边。

## Analyse

engine-switch = 引擎
engine-off = 引擎已关闭
game-is-over = 对局结束
is-ahead = { $side }领先
is-level = 均势
effort-proven = 已算到终局
effort-book = 来自开局库
effort-depth = 深度 { $depth }
effort-selective = 算至终局（{ $confidence }%）
effort-nodes = { $effort }，{ $nodes }节点
new-board = 新棋盘
set-up = 摆局面
set-up-heading = 摆放局面
set-up-help = 点击格子放置棋子，再点一次将其拿走。
put-down = 放置
black-then-white = 先黑后白
side-to-move = 轮到
analyse-it = 开始分析
clear = 清空

## The moves and their notes

moves = 着法
no-moves-yet = 着法将显示在这里。
comment = 评注
comment-label = 评注这一手
mark-label = 标记这一手
mark-good = 好棋
mark-mistake = 失误
mark-brilliant = 妙手
mark-blunder = 严重失误
mark-interesting = 有趣
mark-dubious = 疑问手
promote = 提升
promote-help = 把这个变化排到其他变化之前
delete = 删除
delete-help = 删除这一手及其后的着法
deleted = 已删除 { $move } 及其后的着法。可用“撤销”恢复。

## Review

nothing-to-review = 还没有可复盘的棋谱。请下一盘、粘贴棋谱或拖入文件。
reviewing = 正在复盘…
reviewing-moves = 正在复盘：{ $done }/{ $count } 手…
decided-by = { $side }的 { $move } 决定了胜负。
slid-away = 没有哪一手决定胜负，局势是一点点失去的。
nothing-decided = 没有哪一手改变了优劣。
verdict-pass = { $side }只能跳过。
verdict-exact = { $side }下了 { $move }，精确值为 { $score }。
verdict-book = { $side }下了 { $move }，开局库的值为 { $score }。
verdict-estimate = { $side }下了 { $move }，估值为 { $score }。
verdict-best = 这是最佳着法。
verdict-loss = 比 { $best } 亏了 { $loss } 子。
warning-played = { $side }在这里下了 { $move }（{ $score }）。
warning-best = 最佳变化为 { $score }：{ $line }
warning-book = 开局库的变化为 { $score }：{ $line }
a-variation = 这是一个变化。
variation-value = 这个变化对{ $side }是 { $score }。后续：{ $line }
graph = 形势图（子数差）
graph-ahead = { $side }领先
losses = 亏损子数
losses-total = 合计
losses-endgame = 尾局

## The page of a review

page-game = 棋谱
page-no-game = 没有可读取的棋谱
page-unfinished = 未下完
page-drawn = 和棋
page-won = { $side }胜 { $margin } 子
page-start = 起始局面。
page-deciding = { $warning }。这一手决定了胜负。
page-counts = 黑 { $black } 子，白 { $white } 子。
page-costliest = 亏损最大的着法
page-no-mistakes = 没有亏损达到 4 子的着法。
page-better = 更好：{ $move }
page-decided = 决定胜负
page-footer = 在失误之前的局面中，红圈是实战着法，金圈是更好的一手。可用方向键，或点击棋盘、形势图来查看。由 Outflank 复盘。

## Explore

player = 棋手
anyone = 不限
colour = 执子
either = 不限
years = 年份
looking = 正在查找…
games = { $count } 局
explored = 共 { $games }。
explored-player = { $name } 共 { $games }。
explored-results = { $name } 共 { $games }，{ $wins } 胜 { $draws } 和 { $losses } 负。
unreadable-records = 有 { $count } 份棋谱无法读取。
results = { $name } { $wins } 胜 { $draws } 和 { $losses } 负
results-margin = { $results }，平均子数差 { $margin }
book-moves = 这些是开局库中的着法。
book-ends = 开局库中没有这个局面。
archive-advice = 要查看实战着法，请把棋谱库（例如 WTHOR 的 zip 文件）拖到这里。
open-archive = 打开棋谱库…
games-range = 第 { $first }–{ $last } 局，共 { $count } 局
newer = 较新
older = 较早
to-repertoire = 把这条变化加入开局库：

## Practise

mistakes-heading = 本局的失误
mistakes-none-yet = 下一盘或打开棋谱后，就可以在这里重练失误。
mistakes-ready = 重下每个局面，直到找到正确的一手。
mistakes-of = { $name }：{ $count } 处失误
mistake-task = { $number }/{ $count }　实战中{ $side }下了 { $move }，请找出最佳着法。
mistake-right = 正确：{ $move } 的值是 { $score }。
mistake-last = 这是最后一题。
mistake-answer = { $move } 的值是 { $score }：{ $line }
mistake-wrong = { $move } 亏 { $loss } 子。再试一次。
next = 下一步
skip = 跳过此题
show-me = 看答案
try-again = 再试一次
stop = 退出
endgame-heading = 尾局练习（对方应对完美）
endgame-set = 出题
endgame-looking = 正在出题…
endgame-task = { $side }先，胜 { $margin } 子。
endgame-still = { $side }仍可胜 { $margin } 子。
endgame-draw-left = 已经赢不了了，最好的结果是和棋。
endgame-loss-left = 已经赢不了了，最好的结果是负 { $margin } 子。
endgame-perfect = 完美！你胜了 { $margin } 子。
endgame-won = 你胜了 { $margin } 子，本可以胜 { $promised } 子。
endgame-drawn = 和棋，你本可以胜 { $promised } 子。
endgame-lost = 你负了 { $margin } 子，本可以胜 { $promised } 子。
move-perfect = { $move } 是最佳着法。
move-loses-win = { $move } 错失了胜机。
move-gives-up = { $move } 亏 { $count } 子。
move-wins = { $move } 可胜 { $margin } 子：{ $line }
retry-from-there = 从那一手重来
take-it-back = 悔棋
start-again = 从头再来
another = 换一题

## Coach

coach-training = 训练
coach-season = 我的战绩
coach-repertoire = 开局库
due-reminder = 有 { $count } 道题待复习。
due-empty = 还没有可训练的内容。请建立开局库，或从战绩中添加题目。
due-now = 现在待复习：{ $moves }，{ $puzzles }。
due-moves = 开局库 { $count } 手
due-puzzles = 题目 { $count } 道
due-nothing = 现在没有待复习的内容。
due-next = 下次复习：{ $time }。
due-left = 剩余 { $count }
train = 开始训练
train-ahead = 提前训练
line-task = 轮到{ $side }。你的开局库在这里下哪一手？
line-wrong = { $move } 不在你的开局库中。再试一次。
puzzle-task = 轮到{ $side }。实战下了 { $move }，请找出最佳着法。
puzzle-wrong = { $move } 不是最佳着法。再试一次。
puzzle-line = 最佳变化：{ $line }
answer-right = { $move }，正确。
answer-shown = 请下 { $moves }。
exercise-waiting = 变化继续…
exercise-back = 回到练习
exercise-over = 这道题已完成。
exercise-next = 下一题
export-progress = 导出进度
import-progress = 导入进度…
progress-imported = 进度已导入。
season-source = 棋谱来源
season-saved = 已保存
season-archive = 棋谱库
season-show = 查看
season-name-player = 请输入棋谱库中的棋手。
season-reviewing = 正在复盘 { $name } 的对局：{ $done }/{ $count }…
season-loss = 平均每局亏 { $loss } 子。
phase-opening = 开局
phase-midgame = 中局
phase-endgame = 尾局
season-recurring = 反复出现的失误
season-thrown = 错失胜局的尾局
season-periods = 亏损子数的变化
season-openings = 按开局
season-games = 按对局
season-none = 无。
recurring-move = { $move }（{ $best } 更好）
thrown-move = { $move }（{ $best } 可胜 { $margin } 子）
add-puzzles = 把 { $count } 处失误加入题目
add-line = 加入此变化
lines-added = 已为{ $side }加入 { $count } 手。
lines-removed = 已删除 { $count } 手。
remove-move = 删除 { $move } 及其后续
repertoire-empty = 在棋盘上摆出一条变化并加入，或导入带变化的文件。
repertoire-size = 此开局库共有 { $count } 手。
gaps = 尚未准备的常见应手
unsound = 引擎认为不好的着法
unsound-checking = 正在检查…
departures = 实战中偏离的位置
departures-need-games = 请在“我的战绩”中选择棋谱。
departure-own = 下了 { $move }，而不是 { $expected }
departure-other = 对手下了 { $move }
import-lines = 导入…
export-lines = 导出 { $format }

## Games

paste-label = 任意格式的棋谱或局面
paste-help = 粘贴任意格式的棋谱或局面，或把文件拖到页面上
open = 打开
choose-file = 选择文件
file = 文件
name-game = 对局信息
this-game = 本局
event = 赛事
date = 日期
meaning-side = 轮到哪方（局面未注明时）
meaning-numbers = 数字序列表示
meaning-ask = 未选择
meaning-indices = 格子编号（0–63）
gpt-tokens = Othello-GPT 词元
search-label = 搜索棋谱
search-help = 按棋手、赛事、日期或着法搜索
move-count = { $count } 手
black-margin = 黑方的子数差
show-more = 显示更多（还有 { $count } 份）
games-in = { $name }：{ $games }
games-in-with-faults = { $name }：{ $games }（{ $count } 份无法读取）
saved-games = 已保存 { $count } 份棋谱
saved-of-latest = { $games }（最近 { $count } 份中）
saved-in = 每次改动都会自动保存，位置：{ $folder }
saved-in-browser = 每次改动都会自动保存在此浏览器中。
backup = 把全部棋谱存为文件
recovered-added = 已添加 { $count } 份棋谱。
recovered-known = 另有 { $count } 份已存在。
discard = 移入回收站
discard-game = 将 { $game } 移入回收站
restore-game = 恢复 { $game }
unreadable-game = 这份棋谱
discarded = 棋谱已移入回收站。
discarded-games = 回收站中有 { $count } 份棋谱
source-input = 启动时的输入
source-text = 粘贴的文本
source-files = { $count } 个文件
fault-in = { $name }：{ $cause }
ambiguous = 含义不明确，请选择如何解读。
file-unreadable = 无法读取 { $name }。
file-too-large = 上限为 11 MB，请在命令行中指定 { $name }。
file-too-large-here = { $name } 超过了 11 MB 的上限。

## Export

format = 格式
format-transcript = 着法序列（f5d6…）
format-position = 当前局面（棋盘字符串）
format-indices = 格子编号
with-review = 加入复盘的标记、估值和更好的变化
exported = 该格式的棋谱
download = 下载
copy = 复制
copied = 已复制。
copy-link = 复制链接
picture = 棋盘图片
picture-failed = 此浏览器无法生成图片。
review-page = 复盘网页
export-note = 注意：{ $warning }。
export-away = 无法连接引擎，只能导出图片。

## Keys

key-square = 在该格落子
key-variations = 这一手的其他变化
key-ends = 开头和变化的末尾
key-best = 分析时下最佳着法
key-play = 对弈时悔棋和提示
key-undo = 撤销编辑，加 Shift 重做
key-orient = 旋转和镜像棋盘
key-cursor = 移到棋盘：方向键移动光标，Enter 落子
key-paste = 打开剪贴板中的内容

## What a saved game calls its players and its event, unless the user has named them

stored-you = 你
stored-player = 玩家{ $number }
stored-level = Outflank { $level } 级
stored-human = Outflank 拟人 { $discs }
stored-match = 第 { $game } 局（共 { $games } 局）
stored-endgame = 尾局练习（{ $empties } 空）

## Openings

opening-perpendicular = 垂直开局
opening-tiger = 老虎
opening-aubrey = Aubrey
opening-rose-bill = Rose-Bill
opening-tamenori = 为则
opening-brightwell = Brightwell
opening-leaders-tiger = Leader 老虎
opening-stephenson = Stephenson
opening-kung = Kung
opening-compoth = Comp'Oth
opening-lightning-bolt = 闪电
opening-no-kung = No-Kung
opening-cat = 猫
opening-italian = 意大利
opening-no-cat = 非猫
opening-swallow = 燕子
opening-horse = 马
opening-rabbit = 兔子
opening-ralle = Ralle
opening-rose = Rose
opening-greenberg = Greenberg
opening-flat-rose = 平 Rose
opening-bhagat = Bhagat
opening-inoue = 井上
opening-shaman = Shaman
opening-mimura = 三村
opening-parallel = 平行开局
opening-mouse = 老鼠
opening-diagonal = 对角开局
opening-buffalo = 水牛
opening-hokuriku-buffalo = 北陆水牛
opening-cow = 牛
opening-tanida = 谷田
opening-sailboat = 帆船
opening-aircraft = 飞机
opening-bat = 蝙蝠
opening-chimney = 烟囱
opening-rocket = 火箭
opening-raccoon-dog = 狸猫
opening-heath = Heath
opening-heath-chimney = Heath 烟囱
opening-iwasaki = 岩崎
opening-heath-bat = Heath 蝙蝠
opening-snake = 蛇
opening-x-square = 星位开局

## The clauses of the engine's messages: places and moves

said-line = 第 { $number } 行
said-line-game = 第 { $line } 行，第 { $number } 局
said-game = 第 { $number } 局
said-move = 第 { $number } 手
said-move-square = 第 { $number } 手（{ $move }）
said-board = 棋盘
said-black = 黑方
said-white = 白方
said-taken = { $square } 已经有棋子了
said-flips-nothing = { $square } 翻不了子
said-needless-pass = 有棋可下时不能跳过
said-game-over = 对局已经结束
said-turn = 现在轮到{ $side }
said-must-pass = { $side }无棋可下，必须跳过
said-not-a-move = { $text }既不是 a1 到 h8 的格子，也不是跳过
said-not-a-square = { $text }不是格子
said-was-played = { $move } 是实战着法，不能删除
said-has-notes = { $move } 或其后的着法已有评注，因此保留
said-moved-on = 对局已经往下进行了
said-no-take-back = 没有可以悔的棋
said-not-played = 这盘棋不在进行中

## The clauses of the engine's messages: saved games and the archive

said-no-saved-game = 没有名为 { $name } 的已存棋谱
said-no-discarded-game = 回收站中没有名为 { $name } 的棋谱
said-not-saved-game = 这不是已保存的棋谱
said-newer-version = 棋谱格式为第 { $version } 版，本程序最高只支持第 { $latest } 版
said-years = 年份请写成 2015-2025、2015- 或 2020，较早的在前
said-no-player = 棋谱库中没有名为{ $name }的棋手
said-nearest = 相近的名字
said-several-players = { $name }可能是
said-more-players = 另有 { $count } 人
said-no-named-games = 没有带棋手姓名的已完成对局
said-no-games-then = 该棋手在这些年份没有对局
said-season-size = 最多只能统计 { $count } 局
said-choose-years = 请指定年份
said-repertoire-start = 开局库的变化必须从初始局面开始
said-repertoire-size = 开局库最多只能有 { $count } 手
said-not-progress = 这不是学习进度文件

## The clauses of the engine's messages: reading

said-no-game = 其中没有棋谱或局面
said-not-a-game = { $text }不是棋谱或局面
said-not-any-format = { $text }不是 Outflank 能读取的棋谱或局面
said-plain-text = 这似乎是普通文本
said-table = 这似乎是没有着法或棋盘列的表格
said-prose = 这似乎是文章或代码，没有可读取的棋谱
said-binary = 这似乎是二进制数据，既不是文本也不是 WTHOR 棋谱
said-file-type = 这似乎是 { $type } 文件（{ $media }）
said-file-not-games = 这似乎是 { $type } 文件（{ $media }），不是棋谱
said-unpack = 请先解压
said-office = 这似乎是办公文档
said-save-as-text = 请另存为 CSV 或纯文本
said-zip-damaged = zip 文件已损坏
said-given-up = 遇到 { $count } 份错误棋谱后已放弃读取
said-none-readable = 文件中的 { $count } 份棋谱都无法读取
said-rest-of-line = 该行的其余部分未读取
said-rest-of-file = 文件的其余部分未读取
said-too-many = 超过了 { $games } 局或 { $size } MB 的上限
said-use-archive = 请作为棋谱库打开
said-request-limit = 超过了 16 MB 的上限。
said-several-records = 一行中有多份棋谱
said-63-squares = 行棋方之前只有 63 个格子
said-few-squares = 需要 64 个格子和行棋方，但只有 { $count } 个符号
said-bad-symbol = 第 { $number } 格是 { $symbol }，不是 X、O 或 -
said-many-squares = 棋盘超过 64 格
said-only-8x8 = 只支持 8×8 的黑白棋
said-not-8x8 = 棋盘不是 8×8
said-board-size = 不支持 { $width }×{ $height } 的棋盘，只支持 8×8
said-after-side = 行棋方之后多出了{ $text }
said-diagram-rows = 棋盘图只有 { $count } 行
said-diagram-row = 棋盘图的第 { $number } 行{ $text }不是八个格子
said-diagram-numbers = 棋盘图的行号不是 1 到 8
said-chess-game = 这是国际象棋的棋谱，不是黑白棋
said-chess-position = 这是国际象棋的局面，不是黑白棋
said-go = 这是围棋（GM[1]）的棋谱，不是黑白棋（GM[2]）
said-other-game = { $name }不是黑白棋
said-anti = 不支持以子少者为胜的变体
said-variant = 不支持变体{ $name }
said-game-cut = 棋谱不完整
said-file-cut = 文件不完整
said-no-parenthesis = 缺少右括号
said-never-closed = 有评注或变化没有结束
said-not-a-tag = { $text }不是 [Black "name"] 这样的标签
said-no-moves = { $text }中没有着法
said-not-json = 不是 JSON 格式的棋谱
said-lacks = 缺少{ $field }
said-wthor-header = WTHOR 文件头不完整
said-wthor-missing = 比 WTHOR 文件头所记的少 { $count } 局
said-wthor-names = 这是 WTHOR 的名称文件
said-wthor-give = 请提供与它同目录的 .wtb 文件
said-wthor-puzzles = 这是 WTHOR 的习题文件（.pzz），不是棋谱

## The clauses of the engine's messages: writing

said-no-set-up = { $format } 无法保存从自摆局面开始的棋谱
said-wthor-own-files = WTHOR 把名称保存在单独的文件中
said-cannot-hold = 此格式无法保存：{ $loss }
said-lost-names = 姓名和日期
said-lost-results = 非数子得出的结果
said-lost-forfeits = 弃权的结果（将记为认输）
said-lost-moves = 着法（只保留最后的局面）
said-lost-empty-games = 没有着法的棋谱
said-lost-answers = 习题的答案
said-lost-brackets = 姓名和标签中的方括号
said-lost-date = 年月日以外的日期信息
said-lost-dates = 年份以外的日期
said-lost-letters = 过长的姓名和 Latin-1 以外的字符
said-lost-ratings = 等级分
said-lost-clocks = 用时
said-lost-theory = 理论比分
said-lost-tags = 部分标签
said-lost-comments = 评注
said-lost-variations = 变化
said-lost-glyphs = 部分标记
said-lost-times = 每手用时
said-lost-values = 估值
said-lost-exact = 哪些估值是精确值
said-lost-variety = 哪些着法是为求变化而下的
said-lost-markup = SGF 的图形标记
