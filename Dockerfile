FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/astragal && /opt/astragal/bin/pip install --no-cache-dir .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home astragal && install -d -o astragal -m 700 /data
COPY --from=build /opt/astragal /opt/astragal
ENV PATH=/opt/astragal/bin:$PATH DATABASE_PATH=/data/astragal.sqlite3
USER astragal
WORKDIR /data
VOLUME /data
ENTRYPOINT ["astragal"]
CMD ["run"]
