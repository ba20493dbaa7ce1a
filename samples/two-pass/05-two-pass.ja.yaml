# Translated from text 7b184265.
note: AI モデルによる翻訳
title: 失敗した項目だけを、2 周目で再試行する
steps:
  - say: 手紙を 4 通送りますが、2 通は失敗します。各反復では Catch がエラーを、ステータスが `failed` の結果に変えます。
    ask: Map の First pass はどうなるでしょうか？
    choices: [最初のエラーで失敗する, 成功する]
    then: どの反復も失敗していないので、4 通すべてが試されました。それぞれの結果は、Map の出力でわかります。
  - say: Pick failed は、その出力を `$[?(@.status == 'failed')]` で絞り込みます。その先まで進めましょう。
    then: 2 つ目の Map が受け取るのは、east と west だけです。
  - say: 今度は east に届きます。west は宛先が存在せず、何度送っても届きません。
    ask: 2 周を合わせて、呼び出しは全部で何回でしょうか？
    then: 4 回と 2 回で、二重に届いた手紙はありません。Map の Retry か 2 周目かは冪等性で決まり、送信は冪等ではありません。west が残ったので、実行は Fail ステートの Give up で終わり、その原因 (cause) に west が示されます。
  - say: west の宛先を直してから、再処理するとします。
    ask: 再処理では何が実行されるでしょうか？
    choices: [west の Resend, Second pass 全体, Give up だけ]
    then: 再処理が再開するのは、入ったまま抜けていないステートです。Resend のエラーはキャッチされたので、ほかのステートと同じく、すでに抜けています。
  - say: それでも AWS はこの再処理を受け付けます。試してみましょう。
    then: "`ExecutionRedriven` の直後が `ExecutionFailed` で、間に呼び出しはありません。Fail ステートは、もう一度失敗することしかできません。"
advice: エラーごとに方針を決めましょう。キャッチして失敗した項目を集め、新しい実行に渡すか、最後の周ではキャッチせず、再処理で再開できる Task を残すかです。再処理が無駄になる場合は、`stepback redrive HISTORY --dry-run` が警告します。
