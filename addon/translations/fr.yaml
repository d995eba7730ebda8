configuration:
  engine:
    name: Moteur
    description: >-
      « fused » est le plus précis et reconnaît les membres par leur nom. « two_step » est plus
      léger et ne donne aucun nom. Changer de moteur ne fait perdre aucun membre.
  caution:
    name: Prudence
    description: >-
      Le degré de certitude exigé pour une classe, un adulte ou un nom. « strict » répond plus
      souvent « incertain » et prend moins souvent un enfant pour un adulte.
  speaker_model:
    name: Modèle de locuteur
    description: >-
      Reconnaît bien mieux les membres d’un jour à l’autre et en conversation. Désactivez-le pour
      économiser de la mémoire et du temps de calcul. Aucun membre n’est perdu.
  learning:
    name: Apprentissage
    description: >-
      Tient à jour la voix de chaque membre : dans d’autres pièces, pendant un rhume et à mesure que
      les enfants grandissent. Il conserve des empreintes vocales, pas de son.
  log_level:
    name: Niveau de journalisation
    description: >-
      « info » écrit une ligne par résultat, avec la pièce et le membre. « warning » ne note que les
      problèmes. Aucun niveau n’enregistre de son.
network:
  10650/tcp: >-
    Uniquement pour les microphones qui exécutent « voice-presence send » sur une autre machine.
    Home Assistant n’en a pas besoin.
