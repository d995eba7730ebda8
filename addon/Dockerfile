# Debian, because ONNX Runtime has no wheels for musl.
FROM python:3.14-slim-trixie

ENV OPENBLAS_NUM_THREADS=1 ORT_DISABLE_TELEMETRY=1 PYTHONUNBUFFERED=1
WORKDIR /app

COPY requirements.txt .
RUN python3 -m pip install --no-cache-dir --only-binary :all: --requirement requirements.txt

COPY health-check.sh .
COPY wyoming_voice_presence wyoming_voice_presence
RUN python3 -m compileall -q wyoming_voice_presence

# The speaker model is checked by its hash. Without it the add-on still works, and its page says so.
ARG HF_ENDPOINT=https://huggingface.co
RUN timeout 900 python3 -m wyoming_voice_presence fetch-model --data-dir models || echo "Going on without it"

EXPOSE 8099 10650
HEALTHCHECK --interval=30s --timeout=10s --start-period=5m CMD ["bash", "health-check.sh", "10650"]
ENTRYPOINT ["python3", "-m", "wyoming_voice_presence.container"]
