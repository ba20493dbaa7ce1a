# Translated from text 2fa4f762.
note: AI モデルによる翻訳
title: Parallel：合流と、1 つの失敗で止まるほかのブランチ
steps:
  - say: Add と Subtract の 2 つのブランチを持つ Parallel です。入力は `[3, 2]` です。
    ask: Subtract は入力として何を受け取るでしょうか？
    choices: [1 つ目の数, 2 つ目の数, 配列全体]
    then: どのブランチも入力全体を受け取ります。配列をワーカーに振り分けるには、Map を使います。
  - say: 両方のブランチを最後まで実行しましょう。
    then: 出力は `[5, 1]` です。ブランチごとの結果が 1 つずつ並んだ配列になります。
  - say: ここでは、1 つ目のブランチの Check stock に 30 秒、2 つ目に約 20 秒かかります。
    ask: 出力で先に来るのは、どちらの結果でしょうか？
    choices: [Check stock, Confirm]
    then: 結果は、終わった順ではなくブランチの順に並びます。Parallel は最も遅いブランチを待つので、Ready が始まるのは 20 秒後でも 50 秒後でもなく、30 秒後です。
  - say: 今度は、もう一方のブランチが Cool off で待っている間に、Check stock がすぐ失敗します。
    ask: Confirm は呼び出されるでしょうか？
    choices: [はい, いいえ]
    then: 1 つでも失敗すると、Parallel はそのブランチのエラー名で失敗し、ほかのブランチはその場で停止します (`⊘`)。
    inferred: Wait 自体の中止イベントは第三者の報告によるもので、実行記録では確認できていません。
  - say: この実行では、Check stock が完了した後に Confirm が失敗しました。これを再処理します。
    ask: Check stock はもう一度呼び出されるでしょうか？
    choices: [はい, いいえ]
    then: Check stock の呼び出しは 1 回だけです。完了したブランチの結果は、合流まで保持されます。もう一方は、待ち直すことなく Confirm から再開しました。
  - say: Pack はブランチの中で失敗します。そのハンドラーの Apologise は、Parallel の外にあります。
    ask: そこへ進めるのは、どの Catch でしょうか？
    choices: [Pack の Catch, Parallel の Catch, どちらでもよい]
    then: ブランチの外へは遷移できません。外のステートを指す `Next` は AWS が拒否します。ブランチが失敗し、Parallel の Catch がエラーを受け取ります。拒否される例は、演習 `fix-branch-exit` にあります。
advice: ブランチはどのステートの間でも止められる可能性があるので、ブランチ内の後始末まで進むことを当てにしてはいけません。必須でないブランチは、エラーを中でキャッチし、失敗を表す結果を返しましょう。各ブランチの最初の Task を `--fail` で失敗させて試せます。
