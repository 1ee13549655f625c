
[[claims]]
name = "it implements its state machine"
implements.start = "start"
implements.transitions = [
  "start -> start: enter a, leave a",
  "start -> q1: enter a, leave b",
  "start -> start: enter b, leave b",
  "q1 -> q1: enter a, leave a",
  "q1 -> start: enter b, leave a",
  "q1 -> q1: enter b, leave b",
]
