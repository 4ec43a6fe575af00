FROM python:3.14-slim-bookworm AS build
COPY . /source
WORKDIR /source
RUN python -m venv /opt/simtrans \
    && /opt/simtrans/bin/pip install --no-cache-dir --upgrade pip \
    && /opt/simtrans/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.14-slim-bookworm
RUN useradd --create-home --uid 1000 simtrans \
    && install --directory --owner simtrans /home/simtrans/.cache
COPY --from=build /opt/simtrans /opt/simtrans
USER 1000
# The server refuses this host unless SIMTRANS_TOKEN is set.
ENV PATH=/opt/simtrans/bin:$PATH SIMTRANS_HOST=0.0.0.0 SIMTRANS_LOG_FORMAT=json
EXPOSE 8080 50051
ENTRYPOINT ["simtrans"]
CMD ["serve"]
