# The text of the board and of a review's page, in English. The syntax is Fluent's, as far as
# `draw/fluent.js` reads it.
#
# The engine and the saved games speak English. A message whose name starts with `stored-`,
# `opening-` or `said-` is found by its text here, so that text must be the engine's own.

## Joining text

sentences = { $first } { $second }
clauses-colon = { $first }: { $second }
clauses-semicolon = { $first }; { $second }
quoted = “{ $text }”

## The sides and the result

black = Black
white = White
to-move = { $side } to move.
must-pass = { $side } has no move and must pass.
had-to-pass =
    { $turns ->
        [one] { $side } had no move and had to pass.
       *[other] { $side } had no move and had to pass { $turns } times.
    }
won-on-discs = { $side } wins { $own }-{ $other }, by { $margin }.
drawn-on-discs = A draw, { $own }-{ $other }.
won-on-time = { $side } wins on time.
won-by-resignation = { $side } wins by resignation.
won-by-agreement = { $side } wins by agreement.
won-by-forfeit = { $side } wins by forfeit.
disc-counts = Black { $black }, White { $white }
spoken-last-move = Last move { $square }.
spoken-counts = Black { $black }, White { $white }.
pass = pass
pass-button = Pass
tally-empties = +{ $count } empty

## The board's squares, for screen readers

board = Board
square-black = black
square-white = white
square-empty = empty
square-legal = legal move
square-last = last move
square-good = the better move
square-bad = the mistake
value-estimate = estimate
value-book = book
value-firm = firm
value-drawn = drawn line
legend-drawn = = draw
value-proof = proof
value-share = share

## Why a tap plays no move

illegal-taken = { $square } is already taken.
illegal-flips-nothing = { $square } flips nothing. A move must trap the other side's discs against one of your own.
illegal-game-over = The game is over.
illegal-not-your-turn = Wait: it is Outflank's turn.
illegal-press-start = Press Start to begin the new game.

## The header, the tabs and the steps

turn-board = Turn the board
mirror-board = Mirror the board
sound = Sound
light-or-dark = Light or dark
export = Export
keys = Keys
more = More
tabs = What to do
tab-play = Play
tab-analyse = Analyse
tab-review = Review
tab-explore = Explore
tab-practise = Practise
tab-coach = Coach
tab-games = Games
steps = Step through the game
step-first = First move
step-back = Previous move
step-forward = Next move
step-last = Last move
cancel = Cancel
close = Close
done = Done
undo = Undo
redo = Redo
restore = Restore

## Language and style

appearance = Language and style
language = Language
language-of-browser = The browser's
board-style = Board and discs
style-felt = Felt
style-wood = Wood
style-slate = Slate
style-contrast = High contrast

## Trouble

engine-is-away = The engine is away.
engine-has-gone = The engine has gone away. Start “outflank gui” again, and the board will carry on.
engine-loading = Loading the engine…
engine-failed = The engine cannot run in this browser: { $cause }
network-loading = Values come from a small network. The full one is loading: { $percent }%
network-small = Values come from a small network until the full one has been downloaded.
not-saved = The game is NOT saved: { $cause }
still-not-saved = A game is still not saved: { $cause }
not-done = Not done: { $cause }.
is-discarded = This game has been discarded.

## Play

new-game = New game
you-play = You play
another-person = Another person
level = Level
level-random = { $level }: random moves
level-beginner = { $level }: beginner
level-casual = { $level }: casual
level-club = { $level }: club player
level-expert = { $level }: expert
level-full = { $level }: full strength
human-newcomer = Human { $discs }: newcomer
human-improver = Human { $discs }: improver
human-club = Human { $discs }: club player
human-strong = Human { $discs }: expert
human-master = Human { $discs }: master
human-other = Human { $discs }
opens-like = Opens like
opens-like-nobody = Nobody
clock = Clock
clock-none = None
clock-other = Other…
clock-minutes =
    { $minutes ->
        [one] { $minutes } minute
       *[other] { $minutes } minutes
    }
clock-with-increment = { $minutes } minutes + { $seconds } s
minutes-each = Minutes each
seconds-added = Seconds added
start-from = Start from
start-standard = The start
start-random = XOT: a fair opening
start-listed = XOT: from my list
xot-count =
    { $count ->
        [one] { $count } opening
       *[other] { $count } openings
    }
xot-no-list = Choose a file of openings first.
xot-no-opening = Game { $number } of the file is not an opening from the usual start.
start-here = This position
match = Match
match-games =
    { $games ->
        [one] One game
       *[other] { $games } games
    }
empty-squares = Empty squares
scoring-japanese = Go to the winner
scoring-european = Are split
start = Start
go-on = Go on
play-here = Play here
back-to-game = Back to the game
to-unfinished-game = Back to my unfinished game
take-back = Take back
hints = Hints
hints-legend = A hint is the margin in discs that the move leads to, with the best in gold.
resign = Resign
resign-question = Resign this game?
resign-warning = It counts as a loss by 64, and cannot be taken back.
resign-no = Play on
resign-yes = Yes, resign
next-game = Next game
your-move = Your move.
thinking = Outflank is thinking…
paused = The game is paused.
in-another-tab = This game is being played in another tab.
not-current = This is not the current position.
you-win = You win.
player-wins = { $name } wins.
outflank-wins = Outflank wins.
a-draw = A draw.
match-won = Match to { $name }: { $own }-{ $other }, { $discs } on discs.
match-drawn = The match is drawn: { $own }-{ $other }, and level on discs.
match-led = Game { $game } of { $games }: { $own }-{ $other } to { $name }, { $discs } on discs.
match-level = Game { $game } of { $games }: level at { $own }-{ $other }.

## How to play

how-to-play = How to play
new-to-othello = New to Othello?
no-thanks = No, thanks
lesson-heading = { $number } of { $count }: { $title }
lesson-back = Back
lesson-finish = Play a game
lesson-is-done = This step is done. Go on to the next.
lesson-other-move = That is a legal move too, but try the ringed square.
flank-title = Flanking
flank-task = You are Black, and move first. Put a disc on a dot, so that a white disc lies between it and another black one.
flank-done = The flanked disc has turned black. Every move must turn at least one disc, and the sides take turns.
directions-title = Eight directions
directions-task = A move flanks along rows, columns and diagonals, all at once. Play on the ringed square.
directions-done = All eight lines have turned. A line may be of any length, but it must have no gap and end in your own disc.
passing-title = Passing
passing-task = A side that cannot turn any disc must pass. Play on the ringed square, and leave White without a move.
passing-again = White had to pass, so it is your move again. Play on the ringed square.
passing-done = Now White has a move, and must make it. Nobody may pass by choice.
ending-title = The end
ending-task = The game ends when neither side can move, even if squares are still empty. Make the last move.
ending-done = Neither side can move, so the discs are counted. You have more, and win.
scoring-title = Scoring
scoring-japanese-text = Japanese scoring gives the empty squares to the winner: a win by { $margin }. Try the other way.
scoring-european-text = European scoring splits the empty squares: a win by { $margin }. The winner is the same.
corner-title = Corners
corner-task = A disc in a corner can never be flanked. Take the corner.
corner-done = That disc is yours for good, and so are the black discs that join it along the edge.
danger-title = Beside a corner
danger-task = The square diagonally beside an empty corner is dangerous. Play on the ringed square to see why.
danger-done = Your disc let White flank its way into the corner. So keep away from empty corners until you can take them.

## Analyse

engine-switch = Engine
engine-off = The engine is off
game-is-over = The game is over
is-ahead = { $side } is ahead
is-level = Level
effort-proven = Proven
effort-book = From the book
effort-depth = Depth { $depth }
effort-selective = To the end at { $confidence }%
effort-nodes = { $effort }, { $nodes } nodes
new-board = New board
set-up = Set up
set-up-heading = Set up a position
set-up-help = Click a square to put a disc there, and again to take it away.
put-down = Put down
black-then-white = Black, then white
side-to-move = To move
analyse-it = Analyse it
clear = Clear

## The moves and their notes

moves = Moves
no-moves-yet = The moves will appear here.
comment = Comment
comment-label = Comment on this move
mark-label = Mark this move
mark-good = Good move
mark-mistake = Mistake
mark-brilliant = Brilliant
mark-blunder = Blunder
mark-interesting = Interesting
mark-dubious = Dubious
promote = Promote
promote-help = Put this line before its alternatives
delete = Delete
delete-help = Delete this move and what follows
deleted = Deleted { $move } and what follows it. Undo brings it back.

## Review

nothing-to-review = There is no game to review yet. Play one, paste one anywhere, or drop a file.
reviewing = Reviewing the game…
reviewing-moves = Reviewing: { $done } of { $count } moves…
decided-by = { $side }'s { $move } decided the game.
slid-away = No single move decided the game: it slid away in small steps.
nothing-decided = No move changed who was winning.
verdict-pass = { $side } had to pass.
verdict-exact = { $side } played { $move }, worth exactly { $score }.
verdict-book = { $side } played { $move }, worth { $score } by the book.
verdict-estimate = { $side } played { $move }, worth about { $score }.
verdict-best = No move was better.
verdict-loss = It gave up { $loss } against { $best }.
warning-played = Here { $side } played { $move } for { $score }.
warning-best = The best line gives { $score }: { $line }
warning-book = The book's line gives { $score }: { $line }
a-variation = A variation.
variation-value = This variation is worth { $score } for { $side }. It goes on: { $line }
graph = Who was ahead, in discs
graph-ahead = { $side } ahead
losses = Discs given up
losses-total = In all
losses-endgame = Endgame

## The page of a review

page-game = Game
page-no-game = No game could be read
page-unfinished = Unfinished
page-drawn = Drawn
page-won = { $side } won by { $margin }
page-start = The start.
page-deciding = { $warning }. This move decided the game.
page-counts = Black has { $black } discs and White { $white }.
page-costliest = Costliest moves
page-no-mistakes = No move gave up four discs.
page-better = Better: { $move }
page-decided = Decided the game
page-footer = Before a costly move, a red ring marks it and a gold ring the better one. Step with the arrow keys, or click the board or the graph. Reviewed by Outflank.

## Explore

player = Player
anyone = Anyone
colour = Colour
either = Either
years = Years
looking = Looking…
games =
    { $count ->
        [one] { $count } game
       *[other] { $count } games
    }
explored = { $games }.
explored-player = { $games } of { $name }.
explored-results = { $games } of { $name }, who won { $wins }, drew { $draws } and lost { $losses }.
unreadable-records =
    { $count ->
        [one] { $count } record could not be read.
       *[other] { $count } records could not be read.
    }
results = { $name } won { $wins }, drew { $draws } and lost { $losses }
results-margin = { $results }; mean margin { $margin }
book-moves = These are the book's moves.
book-ends = The book ends before here.
archive-advice = To see what people play, drop an archive here, such as WTHOR's zip file.
open-archive = Open an archive…
games-range = Games { $first } to { $last } of { $count }
newer = Newer
older = Older
to-repertoire = Add this line to my repertoire:

## Practise

mistakes-heading = The mistakes of this game
mistakes-none-yet = Play or open a game, and its mistakes will be here.
mistakes-ready = Play each position again until you find the right move.
mistakes-of =
    { $count ->
        [one] { $name }: { $count } mistake
       *[other] { $name }: { $count } mistakes
    }
mistake-task = { $number } of { $count }. { $side } played { $move } Find the best move.
mistake-right = Yes: { $move } gives { $score }.
mistake-last = That was the last one.
mistake-answer = { $move } gives { $score }: { $line }
mistake-wrong = { $move } gives up { $loss }. Try again.
next = Next
skip = Skip
show-me = Show me
try-again = Try it again
stop = Stop
endgame-heading = An endgame against perfect defence
endgame-set = Set one
endgame-looking = Looking for an endgame…
endgame-task = { $side } to play and win by { $margin }.
endgame-still = { $side } can still win by { $margin }.
endgame-draw-left = The win has gone. The best that is left is a draw.
endgame-loss-left = The win has gone. The best that is left is a loss by { $margin }.
endgame-perfect = Perfect: you won by { $margin }.
endgame-won = You won by { $margin }, and could have won by { $promised }.
endgame-drawn = A draw, and you could have won by { $promised }.
endgame-lost = You lost by { $margin }, and could have won by { $promised }.
move-perfect = { $move } is perfect.
move-loses-win = { $move } throws the win away.
move-gives-up =
    { $count ->
        [one] { $move } gives up { $count } disc.
       *[other] { $move } gives up { $count } discs.
    }
move-wins = { $move } wins by { $margin }: { $line }
retry-from-there = Retry from there
take-it-back = Take it back
start-again = Start again
another = Another

## Coach

coach-training = Training
coach-season = My season
coach-repertoire = Repertoire
due-reminder =
    { $count ->
        [one] { $count } exercise is due.
       *[other] { $count } exercises are due.
    }
due-empty = There is nothing to train yet. Build a repertoire, or take puzzles from your season.
due-now = Due now: { $moves } and { $puzzles }.
due-moves =
    { $count ->
        [one] { $count } move of your repertoire
       *[other] { $count } moves of your repertoire
    }
due-puzzles =
    { $count ->
        [one] { $count } puzzle
       *[other] { $count } puzzles
    }
due-nothing = Nothing is due.
due-next = The next is due on { $time }.
due-left = { $count } due
train = Train
train-ahead = Train anyway
line-task = { $side } to move. What is your move here?
line-wrong = { $move } is not in your repertoire. Try again.
puzzle-task = { $side } to move. You played { $move }. Find the best move.
puzzle-wrong = { $move } is not the best move. Try again.
puzzle-line = The best line: { $line }
answer-right = Yes, { $move }.
answer-shown = Play { $moves }.
exercise-waiting = The line goes on…
exercise-back = Back to the exercise
exercise-over = This exercise is done.
exercise-next = Next exercise
export-progress = Save my progress
import-progress = Add saved progress…
progress-imported = The progress has been added.
season-source = Games from
season-saved = Saved
season-archive = Archive
season-show = Show
season-name-player = Name a player of the archive.
season-reviewing = Reviewing the games of { $name }: { $done } of { $count }…
season-loss = Discs given up a game: { $loss }.
phase-opening = Opening
phase-midgame = Midgame
phase-endgame = Endgame
season-recurring = Mistakes that recur
season-thrown = Won endgames that were thrown away
season-periods = Discs given up, over time
season-openings = By opening
season-games = In each game
season-none = None.
recurring-move = { $move }, where { $best } is better
thrown-move = { $move }, where { $best } wins by { $margin }
add-puzzles =
    { $count ->
        [one] Train { $count } mistake as a puzzle
       *[other] Train { $count } mistakes as puzzles
    }
add-line = Add this line
lines-added =
    { $count ->
        [one] { $count } move was added for { $side }.
       *[other] { $count } moves were added for { $side }.
    }
lines-removed =
    { $count ->
        [one] { $count } move was removed.
       *[other] { $count } moves were removed.
    }
remove-move = Remove { $move } and what follows
repertoire-empty = Play a line on the board and add it, or import a file with variations.
repertoire-size =
    { $count ->
        [one] This repertoire has { $count } move.
       *[other] This repertoire has { $count } moves.
    }
gaps = Common replies that it does not cover
unsound = Moves that the engine thinks unsound
unsound-checking = Checking…
departures = Where the games left it
departures-need-games = Choose your games under My season.
departure-own = { $move } in place of { $expected }
departure-other = The opponent played { $move }
import-lines = Import…
export-lines = Export { $format }

## Games

paste-label = A game or position in any format
paste-help = Paste a game or a position in any format, or drop a file anywhere
open = Open
choose-file = Choose a file
file = File
name-game = Name this game
this-game = This game
event = Event
date = Date
meaning-side = Side to move, if a board does not say
meaning-numbers = A list of numbers holds
meaning-ask = Ask
meaning-indices = Squares from 0 to 63
gpt-tokens = Othello-GPT tokens
search-label = Search the games
search-help = Search by player, event, date or moves
move-count =
    { $count ->
        [one] { $count } move
       *[other] { $count } moves
    }
black-margin = Black's margin
show-more = Show more ({ $count } left)
games-in = { $games } in { $name }
games-in-with-faults = { $games } in { $name }; { $count } unreadable
saved-games =
    { $count ->
        [one] { $count } saved game
       *[other] { $count } saved games
    }
saved-of-latest = { $games }, of the latest { $count }
saved-in = Every change is saved in { $folder }
saved-in-browser = Every change is saved in this browser.
backup = Save all games as a file
recovered-added =
    { $count ->
        [one] { $count } game was added.
       *[other] { $count } games were added.
    }
recovered-known =
    { $count ->
        [one] { $count } was here already.
       *[other] { $count } were here already.
    }
discard = Discard
discard-game = Discard { $game }
restore-game = Restore { $game }
unreadable-game = it
discarded = The game is discarded.
discarded-games =
    { $count ->
        [one] { $count } discarded game
       *[other] { $count } discarded games
    }
source-input = the input
source-text = the text
source-files = { $count } files
fault-in = In { $name }: { $cause }
ambiguous = the input is ambiguous. Choose what it means.
file-unreadable = { $name } cannot be read.
file-too-large = The limit is 11 MB, so name { $name } on the command line.
file-too-large-here = The limit is 11 MB, and { $name } is larger.

## Export

format = Format
format-transcript = Transcript
format-position = This position, as a board string
format-indices = Square indices
with-review = Add the review's marks, values and better lines
exported = The game in that format
download = Download
copy = Copy
copied = Copied.
copy-link = Copy a link
picture = Picture of the board
picture-failed = This browser cannot make a picture.
review-page = Review page
export-note = Note: { $warning }.
export-away = The engine is away, so only the picture can be exported.

## Keys

key-square = Play on that square
key-variations = The other variations on this move
key-ends = The start, and the end of the line
key-best = Play the best move, in analysis
key-play = Take back and hints, in play
key-undo = Undo an edit, and with Shift redo it
key-orient = Turn and mirror the board
key-cursor = Onto the board: there the arrows move a cursor, and Enter plays
key-paste = Open what is on the clipboard

## What a saved game calls its players and its event, unless the user has named them

stored-you = You
stored-player = Player { $number }
stored-level = Outflank level { $level }
stored-human = Outflank human { $discs }
stored-match = Game { $game } of { $games }
stored-endgame = Endgame of { $empties } empties

## Openings

opening-perpendicular = Perpendicular
opening-tiger = Tiger
opening-aubrey = Aubrey
opening-rose-bill = Rose-Bill
opening-tamenori = Tamenori
opening-brightwell = Brightwell
opening-leaders-tiger = Leader's Tiger
opening-stephenson = Stephenson
opening-kung = Kung
opening-compoth = Comp'Oth
opening-lightning-bolt = Lightning Bolt
opening-no-kung = No-Kung
opening-cat = Cat
opening-italian = Italian
opening-no-cat = No-Cat
opening-swallow = Swallow
opening-horse = Horse
opening-rabbit = Rabbit
opening-ralle = Ralle
opening-rose = Rose
opening-greenberg = Greenberg
opening-flat-rose = Flat Rose
opening-bhagat = Bhagat
opening-inoue = Inoue
opening-shaman = Shaman
opening-mimura = Mimura
opening-parallel = Parallel
opening-mouse = Mouse
opening-diagonal = Diagonal
opening-buffalo = Buffalo
opening-hokuriku-buffalo = Hokuriku Buffalo
opening-cow = Cow
opening-tanida = Tanida
opening-sailboat = Sailboat
opening-aircraft = Aircraft
opening-bat = Bat
opening-chimney = Chimney
opening-rocket = Rocket
opening-raccoon-dog = Raccoon Dog
opening-heath = Heath
opening-heath-chimney = Heath-Chimney
opening-iwasaki = Iwasaki
opening-heath-bat = Heath-Bat
opening-snake = Snake
opening-x-square = X-square

## The clauses of the engine's messages: places and moves

said-line = line { $number }
said-line-game = line { $line }, game { $number }
said-game = game { $number }
said-move = move { $number }
said-move-square = move { $number } ({ $move })
said-board = the board
said-black = Black
said-white = White
said-taken = { $square } is already taken
said-flips-nothing = { $square } flips nothing
said-needless-pass = a pass is not allowed while there is a move
said-game-over = the game is over
said-turn = it is { $side }'s turn
said-must-pass = { $side } has no move and must pass
said-not-a-move = { $text } is not a square from a1 to h8, or a pass
said-not-a-square = { $text } is not a square
said-was-played = { $move } was played in the game, so it cannot be deleted
said-has-notes = { $move } or a move after it has notes by now, so it stays
said-moved-on = the game has moved on
said-no-take-back = there is no move to take back
said-not-played = this game is not being played

## The clauses of the engine's messages: saved games and the archive

said-no-saved-game = there is no saved game named { $name }
said-no-discarded-game = there is no discarded game named { $name }
said-not-saved-game = it is not a saved game
said-newer-version = saved game version { $version }, but this release reads up to { $latest }
said-years = expected years such as 2015-2025, 2015- or 2020, the earlier one first
said-no-player = no player in the archive is called { $name }
said-nearest = the nearest names are
said-several-players = { $name } could be any of
said-more-players = and { $count } more
said-no-named-games = there is no finished game with the names of its players
said-no-games-then = the player has no game in those years
said-season-size = a season has at most { $count } games
said-choose-years = choose some years
said-repertoire-start = a line of a repertoire must begin at the usual start
said-repertoire-size = a repertoire holds at most { $count } moves
said-not-progress = it is not a file of progress

## The clauses of the engine's messages: reading

said-no-game = it holds no game or position
said-not-a-game = { $text } is not a game or a position
said-not-any-format = { $text } is not a game or a position in any format that Outflank reads
said-plain-text = the file seems to be plain text
said-table = the file seems to be a table without a column of moves or boards
said-prose = the file seems to be prose or code, and has no game that can be read
said-binary = this seems to be binary data, neither text nor a WTHOR file of games
said-file-type = this seems to be a file of type { $type } ({ $media })
said-file-not-games = this seems to be a file of type { $type } ({ $media }), not games
said-unpack = unpack it first
said-office = this seems to be an office document
said-save-as-text = save it as CSV or as plain text
said-zip-damaged = the zip file is damaged
said-given-up = the file is given up after { $count } bad records
said-none-readable = none of the file's { $count } records can be read
said-rest-of-line = the rest of the line is not read
said-rest-of-file = the rest of the file is not read
said-too-many = it has more than the limit of { $games } games or { $size } MB
said-use-archive = open it as an archive
said-request-limit = That is more than the limit of 16 MB.
said-several-records = the line holds more than one record
said-63-squares = there are only 63 squares before the side to move
said-few-squares = expected 64 squares and the side to move, but found only { $count } symbols
said-bad-symbol = square { $number } is { $symbol }, which is not X, O or -
said-many-squares = the board has more than 64 squares
said-only-8x8 = only 8x8 Othello is supported
said-not-8x8 = the board is not 8x8
said-board-size = the { $width }x{ $height } board is not supported, only 8x8
said-after-side = unexpected { $text } after the side to move
said-diagram-rows = the diagram has only { $count } rows
said-diagram-row = row { $number } of the diagram, { $text }, is not eight squares
said-diagram-numbers = the rows of the diagram are not numbered from 1 to 8
said-chess-game = this is a game of chess, not Othello
said-chess-position = this is a position of chess, not Othello
said-go = this is a game of Go (GM[1]), not Othello (GM[2])
said-other-game = the game { $name } is not Othello
said-anti = the anti variant, in which the fewest discs win, is not supported
said-variant = the variant { $name } is not supported
said-game-cut = the game is cut short
said-file-cut = the file is cut short
said-no-parenthesis = its closing parenthesis is missing
said-never-closed = a comment or a variation is never closed
said-not-a-tag = { $text } is not a tag such as [Black "name"]
said-no-moves = { $text } holds no moves
said-not-json = not a game in JSON
said-lacks = it has no { $field }
said-wthor-header = the WTHOR header is cut short
said-wthor-missing = its WTHOR header counts { $count } more games
said-wthor-names = this is a WTHOR file of names
said-wthor-give = give the .wtb file beside it
said-wthor-puzzles = this is a WTHOR file of puzzles (.pzz), not of games

## The clauses of the engine's messages: writing

said-no-set-up = { $format } cannot hold a game from a set-up position
said-wthor-own-files = WTHOR keeps names in files of their own
said-cannot-hold = this format cannot hold { $loss } (1 game)
said-lost-names = names and dates
said-lost-results = results other than a count of the discs
said-lost-forfeits = results by forfeit, only by resignation
said-lost-moves = moves, only the last position
said-lost-empty-games = games without moves
said-lost-answers = the answers to problems
said-lost-brackets = square brackets in names and tags
said-lost-date = more of a date than its ISO day
said-lost-dates = dates, beyond one year for the whole file
said-lost-letters = long names, and letters outside Latin-1
said-lost-ratings = ratings
said-lost-clocks = clocks
said-lost-theory = theoretical scores
said-lost-tags = some tags
said-lost-comments = comments
said-lost-variations = variations
said-lost-glyphs = some annotation glyphs
said-lost-times = move times
said-lost-values = evaluations
said-lost-exact = which evaluations are exact
said-lost-variety = which moves were played for variety
said-lost-markup = SGF's markup
