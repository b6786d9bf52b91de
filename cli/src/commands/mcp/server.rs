//! The protocol's side. It runs on one thread that does no other work, so it always answers.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio::sync::Semaphore;

use super::schemas;
use super::tools::{GENERATE, RUN, Tools};

/// How many calls of `check` and `names` work at once.
const QUICK_CALLS: usize = 4;
/// How often a client that asked for progress hears that a call is still at work.
const HEARTBEAT: Duration = Duration::from_secs(5);
/// That of a main thread, for which the parsers' limits on nesting are set.
const STACK_BYTES: usize = 8 << 20;

/// Serves until standard input ends.
pub fn serve(tools: Arc<Tools>) -> Result<()> {
    let server = Server {
        listed: schemas::tools(&tools),
        // A PostgreSQL client may not be dropped inside a runtime, so one handle stays out here.
        tools: Arc::clone(&tools),
        generating: Arc::new(Semaphore::new(1)),
        running: Arc::new(Semaphore::new(tools.sources.len())),
        quick: Arc::new(Semaphore::new(QUICK_CALLS)),
    };
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().thread_stack_size(STACK_BYTES).build();
    let runtime = runtime.context("cannot start the server")?;
    let outcome = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).context("the server failed"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(anyhow!("the client did not start a session: {error}")),
        }
    });
    // A call may be deep in a download, and nobody waits for its answer.
    runtime.shutdown_background();
    outcome
}

struct Server {
    tools: Arc<Tools>,
    listed: Vec<Tool>,
    /// One request takes every core, so a second would only slow both and double the memory.
    generating: Arc<Semaphore>,
    /// Queries may be slow and wait for each other, so they take no turns from the quick calls.
    running: Arc<Semaphore>,
    quick: Arc<Semaphore>,
}

impl Server {
    async fn call(
        &self,
        name: String,
        arguments: Value,
        context: &RequestContext<RoleServer>,
    ) -> Result<Value> {
        let turns = match name.as_str() {
            GENERATE => &self.generating,
            RUN => &self.running,
            _ => &self.quick,
        };
        let turn = Arc::clone(turns).acquire_owned().await?;
        let tools = Arc::clone(&self.tools);
        let token = context.ct.clone();
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            tools.call(&name, arguments, &|| token.is_cancelled())
        });
        work.await.context("the tool failed")?
    }
}

/// Never ends. Many clients give up on a call that is silent for a minute.
async fn report_progress(context: &RequestContext<RoleServer>) {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    let mut seconds = 0.0;
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        seconds += HEARTBEAT.as_secs_f64();
        let progress = ProgressNotificationParam::new(token.clone(), seconds);
        let _ = context.peer.notify_progress(progress).await;
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("namebound", env!("CARGO_PKG_VERSION")))
            .with_instructions(schemas::instructions(&self.tools))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.listed.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name.into_owned();
        if self.listed.iter().all(|tool| tool.name != name) {
            return Err(ErrorData::invalid_params(format!("there is no tool {name:?}"), None));
        }
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let outcome = tokio::select! {
            outcome = self.call(name, arguments, &context) => outcome,
            () = context.ct.cancelled() => Err(anyhow!("the call was cancelled")),
            () = report_progress(&context) => unreachable!("it never ends"),
        };
        // As a result and not an error of the protocol, a failure reaches the model that can mend it.
        Ok(CallToolResponse::Complete(match outcome {
            Ok(value) => CallToolResult::structured(value),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        }))
    }
}
