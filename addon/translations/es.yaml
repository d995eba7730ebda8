configuration:
  engine:
    name: Motor
    description: >-
      «fused» es el más preciso y conoce a los miembros por su nombre. «two_step» es más ligero y no
      da nombres. Al cambiar de motor no se pierde ningún miembro.
  caution:
    name: Cautela
    description: >-
      Cuánta certeza se exige para una clase, un adulto o un nombre. «strict» dice «incierto» más a
      menudo y confunde menos a un niño con un adulto.
  speaker_model:
    name: Modelo de hablante
    description: >-
      Reconoce mucho mejor a los miembros otros días y en una conversación. Desactívalo para ahorrar
      memoria y tiempo de procesador. No se pierde ningún miembro.
  learning:
    name: Aprendizaje
    description: >-
      Mantiene al día la voz de cada miembro: en otras habitaciones, con un resfriado y mientras los
      niños crecen. Guarda huellas de voz, no audio.
  log_level:
    name: Nivel de registro
    description: >-
      «info» escribe una línea por cada resultado, con su habitación y su miembro. «warning» solo
      registra problemas. Ningún nivel registra audio.
network:
  10650/tcp: >-
    Solo para micrófonos que ejecutan «voice-presence send» en otro equipo. Home Assistant no lo
    necesita.
