configuration:
  engine:
    name: Verfahren
    description: >-
      „fused“ ist genauer und kennt Mitglieder beim Namen. „two_step“ ist sparsamer und nennt keine
      Namen. Beim Wechsel geht kein Mitglied verloren.
  caution:
    name: Vorsicht
    description: >-
      Wie sicher eine Klasse, ein Erwachsener oder ein Name sein muss. „strict“ sagt öfter
      „unsicher“ und hält ein Kind seltener für einen Erwachsenen.
  speaker_model:
    name: Sprechermodell
    description: >-
      Erkennt Mitglieder an anderen Tagen und im Gespräch weit besser. Schalte es aus, um Speicher
      und Rechenzeit zu sparen. Dabei geht kein Mitglied verloren.
  learning:
    name: Dazulernen
    description: >-
      Hält die Stimme jedes Mitglieds aktuell: in anderen Räumen, bei Erkältung und während Kinder
      wachsen. Gespeichert werden Stimmprofile, kein Ton.
  log_level:
    name: Protokollstufe
    description: >-
      „info“ protokolliert jedes Ergebnis in einer Zeile, mit Raum und Mitglied. „warning“
      protokolliert nur Probleme. Keine Stufe protokolliert Ton.
network:
  10650/tcp: >-
    Nur für Mikrofone, die „voice-presence send“ auf einem anderen Gerät ausführen. Home Assistant
    braucht diesen Port nicht.
