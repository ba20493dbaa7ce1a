title: "Redriving a Map Run: Standard children resume, Express restart"
steps:
  - start: {sample: standard-children}
    say: >
      A Distributed Map runs each item as a child execution. Here four Standard
      children each bill an account and then send an email, one child at a time.
      The third email will fail. Run it, and open the Map Run.
    do: [c, m]
    check:
      view: Map Run
      error: States.ExceedToleratedFailureThreshold
      mapRun executionCounts: {has: {succeeded: 2, failed: 1, pending: 1}}
    then: >
      Two children succeeded, one failed and one never started. With no tolerance
      set, a single failure fails the Map Run.

  - prepare: [esc]
    say: Each child has a history of its own. `!` goes into the one that failed.
    do: ["!"]
    check:
      inside: "Each account #2"
      outcome Bill: succeeded
      outcome Email: failed
    then: "Child #2 had billed its account before the email failed."

  - prepare: [esc, "1"]
    say: The mail server is back. A redrive is asked of the parent, not of the child.
    ask: "How many times will child #2 have billed in the end?"
    choices: [1, 2]
    answer: 1
    fact: calls Bill
    do: [R, enter, c, ":item 2", "4"]
    check:
      view: Calls
      inside: "Each account #2"
      status: SUCCEEDED
      calls Email: 2
    then: >
      A Standard child resumes at the state that failed. These are its calls: one
      bill, the email that failed, and the email that went.

  - prepare: [esc, "1"]
    say: Back in the parent, see what became of the other children.
    do: [m]
    check:
      view: Map Run
      status: SUCCEEDED
      mapRuns: 1
      mapRun redriveCount: 1
      calls Bill[0]: 1
      calls Bill[3]: 1
    then: >
      It is the same Map Run. Only #2 was redriven: on this page `↻1` counts a
      child's redrives. #0 and #1 were left alone, and #3 ran at last.

  - start: {sample: express-children}
    prepare: [c]
    say: The same machine has failed in the same way, but its children are Express.
    ask: "What will a redrive do with child #2?"
    choices: [Resume it, Start it over, Refuse it]
    answer: Start it over
    do: [R]
    check:
      dialog: Redrive would
      plan: {has: [keep 2 children, restart 1 child, start 1 child, made again]}
    then: An Express child can only run again from its first state. The plan warns of it.

  - say: Confirm it, and continue.
    do: [enter, c, m]
    check:
      view: Map Run
      status: SUCCEEDED
      calls Bill[0]: 1
      calls Bill[1]: 1
      mapRun executionCounts.succeeded: 4
    then: All four have succeeded, and again it is the same Map Run, redriven once.

  - prepare: [esc]
    say: "Now open child #2, and look at its calls."
    do: [":item 2", "4"]
    check:
      view: Calls
      inside: "Each account #2"
      calls Bill: 2
      count ExecutionRedriven: 0
    then: >
      It has billed its account a second time (`↻`). Its own history shows no
      redrive: only `$$.Execution.RedriveCount` tells the child that it ran before.

  - start: {machine: still-stopping.asl.json, stub: true, input: [1, 2], fail: "Bill,error=Bank.Down,item=0", slow: "Bill,item=1,seconds=120"}
    prepare: [c]
    say: >
      Child #0 has failed the Map Run. Child #1 is Express, which can't be stopped,
      and it needs two minutes. You ask for a redrive as soon as you can.
    ask: "When does child #0 run again?"
    choices: [At once, "After #1 has ended"]
    answer: "After #1 has ended"
    do: [R, enter, c, "3"]
    check:
      view: Events
      status: SUCCEEDED
      seconds: {above: 120}
      calls Bill[0]: 2
      calls Bill[1]: 1
    then: >
      A redrive waits for a Map Run that is still stopping its children, or still
      writing its results. Only then do the failed children run again.

  - start: {sample: standard-children, redriveFail: "Each account,stage=start"}
    say: >
      One more redrive of Standard children. The machine's role may start them, with
      `states:StartExecution`, and has no other permission on them.
    ask: Is that enough?
    choices: ["Yes", "No"]
    answer: "No"
    do: [R, enter]
    check:
      error: States.Runtime
      cause: {has: "states:RedriveExecution"}
      mapRuns: 1
    then: >
      The parent redrives its children under the machine's role, which needs
      `states:RedriveExecution` on them. Grant it and redrive again: the same Map Run resumes.
advice: >
  Choose Express children when a whole child is safe to run twice. If a child has
  a step that must happen once, make it Standard or give that call an idempotency
  key. `stepback redrive ARN --dry-run` counts the children that would start over.
