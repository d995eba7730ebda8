configuration:
  engine:
    name: Motore
    description: >-
      «fused» è il più preciso e riconosce i membri per nome. «two_step» è più leggero e non dà
      nomi. Cambiando motore non si perde alcun membro.
  caution:
    name: Cautela
    description: >-
      Quanta certezza serve per una classe, un adulto o un nome. «strict» dice «incerto» più spesso
      e scambia più di rado un bambino per un adulto.
  speaker_model:
    name: Modello del parlante
    description: >-
      Riconosce molto meglio i membri in altri giorni e durante una conversazione. Disattivalo per
      risparmiare memoria e tempo di calcolo. Non si perde alcun membro.
  learning:
    name: Apprendimento
    description: >-
      Tiene aggiornata la voce di ogni membro: in altre stanze, con il raffreddore e mentre i
      bambini crescono. Conserva impronte vocali, non audio.
  log_level:
    name: Livello di log
    description: >-
      «info» scrive una riga per ogni risultato, con la stanza e il membro. «warning» registra solo
      i problemi. Nessun livello registra audio.
network:
  10650/tcp: >-
    Solo per i microfoni che eseguono «voice-presence send» su un altro dispositivo. A Home
    Assistant non serve.
